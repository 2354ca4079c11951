// Builds pkg/dist.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { build } from "esbuild";
import { createBundleOptions } from "./esbuild-options.ts";

const OUTPUT_DIRECTORY = "pkg/dist";
const SAMPLES_DIRECTORY = "target/samples";

const [wasmDirectory, commandPath] = process.argv.slice(2);
if (!wasmDirectory || !commandPath) throw new Error("Usage: node scripts/build-package.ts WASM_DIRECTORY COMMAND");

/** An element of the output of `handoff-check sample --json`. */
interface SampleMetadata {
  name: string;
  archive: string | null;
}

/** Writes one sample with the command, and encodes it as a module that any bundler can load on demand. */
function writeSampleModule(command: string, sample: SampleMetadata): void {
  const directory = join(SAMPLES_DIRECTORY, sample.name);
  execFileSync(command, ["sample", sample.name, directory]);
  const files = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(directory, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .sort()
    .map((name) => ({
      name,
      base64: readFileSync(join(directory, name), "base64"),
      isArchive: name === sample.archive,
    }));
  writeFileSync(join(OUTPUT_DIRECTORY, "samples", `${sample.name}.js`), `export default ${JSON.stringify(files)};\n`);
}

for (const directory of [OUTPUT_DIRECTORY, SAMPLES_DIRECTORY]) rmSync(directory, { recursive: true, force: true });
mkdirSync(join(OUTPUT_DIRECTORY, "samples"), { recursive: true });
const samples: SampleMetadata[] = JSON.parse(execFileSync(commandPath, ["sample", "--json"], { encoding: "utf8" }));
for (const sample of samples) writeSampleModule(commandPath, sample);
const sampleLoaders = samples.map(({ name }) => `"${name}": () => import("./samples/${name}.js")`);

await build({
  ...createBundleOptions({
    virtualModules: {
      "build:verifier": { contents: readFileSync(join(wasmDirectory, "verifier.js")) },
      "build:sanning": { contents: readFileSync(join(wasmDirectory, "sanning.js")) },
    },
  }),
  entryPoints: ["pkg/src/worker.ts"],
  outdir: OUTPUT_DIRECTORY,
  format: "iife",
});
const moduleOptions = createBundleOptions({
  virtualModules: {
    "build:lab": { contents: readFileSync(join(wasmDirectory, "lab.js")) },
    "build:samples": { contents: `export default {\n${sampleLoaders.join(",\n")}\n};` },
  },
  resolveImport: (path) => (path.startsWith("./samples/") ? { path, external: true } : undefined),
});
await build({
  ...moduleOptions,
  entryPoints: ["index", "element", "lab", "result", "samples"].map((name) => `pkg/src/${name}.ts`),
  outdir: OUTPUT_DIRECTORY,
  format: "esm",
  splitting: true,
});
// The command bundles its HTML parser, so that the package has no dependencies.
const parserLicenses = ["parse5", "entities"].map(
  (name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`)}`,
);
await build({
  ...moduleOptions,
  entryPoints: ["pkg/src/check-docs.ts"],
  outdir: OUTPUT_DIRECTORY,
  format: "esm",
  platform: "node",
  footer: { js: `/*\n${parserLicenses.join("\n")}*/` },
});
execFileSync("node_modules/.bin/tsc", ["--project", "pkg"], { stdio: "inherit" });
// tsc does not copy declaration files, and the emitted declarations import this one.
copyFileSync("pkg/src/protocol/wasm-exports.d.ts", join(OUTPUT_DIRECTORY, "protocol/wasm-exports.d.ts"));
for (const name of ["report.schema.json", "custom-elements.json", "jsx.d.ts"]) {
  copyFileSync(join("pkg", name), join(OUTPUT_DIRECTORY, name));
}
// `handoff-check/jsx` has only types, but a bundler must be able to resolve its import.
writeFileSync(join(OUTPUT_DIRECTORY, "jsx.js"), "export {};\n");
for (const name of ["verifier.wasm", "sanning.wasm", "lab.wasm"])
  copyFileSync(join(wasmDirectory, name), join(OUTPUT_DIRECTORY, name));
