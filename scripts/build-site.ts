// Builds www/dist from www/ and pkg/dist.
import { hash } from "node:crypto";
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, buildSync, type OutputFile } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { writeManual } from "./build-manual.ts";
import { BROWSER_TARGETS, createBundleOptions } from "./esbuild-options.ts";

const OUTPUT_DIRECTORY = "www/dist";

const pageTemplate = readFileSync("www/index.html", "utf8").replace("<!-- version -->", manifest.version);

/**
 * Returns a `<meta>` policy that allows only `directives` and `blob:` workers. Those inherit their document's policy,
 * whereas a worker loaded over HTTP from a static host would have none.
 */
function renderPolicyTag(directives: string): string {
  const content = `default-src 'none'; ${directives}; worker-src blob:; base-uri 'none'; form-action 'none'`;
  return `<meta http-equiv="Content-Security-Policy" content="${content}" />`;
}
const SITE_POLICY_TAG = renderPolicyTag(
  "script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; style-src 'self'; img-src 'self' data:",
);

function getOutputText({ outputFiles }: { outputFiles: OutputFile[] }): string {
  return outputFiles.map(({ text }) => text).join("");
}

function bundleStylesheet(name: string): string {
  const entryPoints = [`www/${name}.css`];
  return getOutputText(buildSync({ entryPoints, target: BROWSER_TARGETS, bundle: true, minify: true, write: false }));
}

/** Returns the licence of each npm package that contains one of `inputPaths`. */
function readBundledLicenses(inputPaths: string[]): string {
  const names = new Set(inputPaths.flatMap((path) => path.match(/(?<=^node_modules\/)(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  return [...names].map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`)}`).join("\n");
}

function insertResourceTags(html: string, tags: string[]): string {
  // A replacer function, because `$` is special in a replacement string.
  return html.replace("<!-- resources -->", () => tags.join("\n    "));
}

/** Maps an import of the package, such as "handoff-check/result", to its URL on the site. */
function resolvePackageImport(importPath: string): string {
  const subpath = importPath.replace("handoff-check", ".") as keyof typeof manifest.exports;
  return manifest.exports[subpath].replace("pkg/dist", "pkg");
}

async function writePage(): Promise<void> {
  const isRuntimeAsset = (path: string) => !/\.d\.ts$|\/(client|embed|protocol|shared|ui|check-docs\.js)$/.test(path);
  cpSync("pkg/dist", join(OUTPUT_DIRECTORY, "pkg"), { recursive: true, filter: isRuntimeAsset });
  await build({
    ...createBundleOptions({
      resolveImport: (path) =>
        path.startsWith("handoff-check") ? { path: resolvePackageImport(path), external: true } : undefined,
    }),
    entryPoints: { page: "www/src/main.ts" },
    outdir: OUTPUT_DIRECTORY,
    format: "esm",
    splitting: true,
  });
  writeFileSync(join(OUTPUT_DIRECTORY, "page.css"), bundleStylesheet("page"));
  const preloadPaths = globSync("pkg/{index,result,samples,chunk-*}.js", { cwd: OUTPUT_DIRECTORY }).sort();
  const html = insertResourceTags(pageTemplate, [
    SITE_POLICY_TAG,
    '<link rel="stylesheet" href="page.css" />',
    ...preloadPaths.map((path) => `<link rel="modulepreload" href="${path}" />`),
    '<script type="module" src="page.js"></script>',
  ]);
  writeFileSync(join(OUTPUT_DIRECTORY, "index.html"), html.replace(/<!-- \/?site -->/g, ""));
}

async function writeOfflineFile(): Promise<void> {
  const buildResult = await build({
    ...createBundleOptions({
      virtualModules: {
        "handoff-check/lab.wasm": { contents: readFileSync("pkg/dist/lab.wasm"), loader: "binary" },
        "handoff-check/verifier.wasm": { contents: readFileSync("pkg/dist/verifier.wasm"), loader: "binary" },
        "handoff-check/worker.js": { contents: readFileSync("pkg/dist/worker.js"), loader: "text" },
      },
    }),
    stdin: { contents: 'import "./offline-config.ts"; import "./main.ts";', resolveDir: "www/src" },
    format: "esm",
    // The policy's hashes must survive re-encoding by a mail client or an editor.
    charset: "ascii",
    minify: true,
    metafile: true,
    write: false,
  });
  const [script, css] = [getOutputText(buildResult), bundleStylesheet("page")];
  const formatHashSource = (text: string) => `'sha256-${hash("sha256", text, "base64")}'`;
  const html = insertResourceTags(pageTemplate.replace(/<!-- site -->.*?<!-- \/site -->/gs, ""), [
    renderPolicyTag(
      `script-src ${formatHashSource(script)} 'wasm-unsafe-eval'; style-src ${formatHashSource(css)}; img-src data:`,
    ),
    `<style>${css}</style>`,
    `<script type="module">${script}</script>`,
  ]);
  // The site's scripts bundle the same packages.
  const licenses = readBundledLicenses(Object.keys(buildResult.metafile.inputs));
  writeFileSync(join(OUTPUT_DIRECTORY, "licenses.txt"), licenses);
  writeFileSync(join(OUTPUT_DIRECTORY, "offline.html"), `${html}<!--\n${licenses}-->\n`);
}

rmSync(OUTPUT_DIRECTORY, { recursive: true, force: true });
writeManual(join(OUTPUT_DIRECTORY, "manual"), {
  policyTag: SITE_POLICY_TAG,
  css: bundleStylesheet("manual"),
  version: manifest.version,
});
await Promise.all([writePage(), writeOfflineFile()]);
