// The packed tarball, installed outside the checkout and loaded by each supported host.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { getVerdictText, startServer, useChromium, waitForResult } from "../support/browser.mjs";
import { createTemporaryDirectory, repositoryRoot, SDK_PAIR_PATHS } from "../support/cases.mjs";
import { getVerdictInNode, runProgram } from "../support/install.mjs";

const projectDirectory = createTemporaryDirectory();
cpSync(join(import.meta.dirname, "hosts"), projectDirectory, { recursive: true });
const tarball = runProgram(
  repositoryRoot,
  "npm",
  "pack",
  "--silent",
  "--ignore-scripts",
  "--pack-destination",
  projectDirectory,
)
  .split("\n")
  .pop();
runProgram(projectDirectory, "npm", "ci", "--prefer-offline");
runProgram(projectDirectory, "npm", "install", "--prefer-offline", `./${tarball}`);
const packageDirectory = join(projectDirectory, "node_modules/handoff-check");

const createPage = useChromium();

async function openPage(t, url) {
  const page = await createPage(t);
  await page.goto(url);
  return page;
}

async function assertShowsAlteredMessage(page) {
  const { report, message } = await waitForResult(page);
  assert.equal(report?.verdict, "failed", message);
  assert.match(await getVerdictText(page), /failed/i);
}

async function assertViteAppWorks(page) {
  await assertShowsAlteredMessage(page);
  await page.locator("input[type=file]").setInputFiles(SDK_PAIR_PATHS);
  assert.equal(await page.locator("output:not(:empty)").innerText(), "verified");
}

async function startViteDevServer(t, appName) {
  const vite = await import(pathToFileURL(createRequire(join(projectDirectory, "package.json")).resolve("vite")));
  const options = {
    root: join(projectDirectory, appName),
    cacheDir: join(projectDirectory, "node_modules/.vite", appName),
    logLevel: "error",
  };
  const server = await vite.createServer({ ...options, server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  return (await server.listen()).resolvedUrls.local[0];
}

const createElementRoute = (scriptUrl, policy) => ({
  html: `<script type="module" src="${scriptUrl}"></script><handoff-check sample="altered-message"></handoff-check>`,
  headers: { "content-security-policy": policy },
});

test("the package verifies SDK packs in Node", () => {
  assert.equal(getVerdictInNode(projectDirectory, SDK_PAIR_PATHS), "verified");
});

test("the declarations type-check in a strict project", () => {
  assert.equal(runProgram(projectDirectory, join(repositoryRoot, "node_modules/.bin/tsc"), "--project", "types"), "");
});

test("the element works in a plain page under exactly the documented CSP", async (t) => {
  const policy = "default-src 'none'; connect-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:";
  const server = await startServer({
    "/lib/": join(packageDirectory, "pkg/dist"),
    "/": createElementRoute("/lib/element.js", policy),
  });
  const page = await openPage(t, server.url);
  await assertShowsAlteredMessage(page);
  await page.getByRole("button", { name: "Show the full report" }).click();
  await page.getByRole("button", { name: "Export" }).waitFor();
  assert.deepEqual(await page.evaluate(() => window.cspViolations), []);
});

test("the element works from a cross-origin script", async (t) => {
  const scriptServer = await startServer(
    { "/": join(packageDirectory, "pkg/dist") },
    { "access-control-allow-origin": "*" },
  );
  const { origin } = new URL(scriptServer.url);
  const policy = `script-src ${origin} 'wasm-unsafe-eval'; worker-src blob:; connect-src ${origin}`;
  const server = await startServer({ "/": createElementRoute(`${origin}/element.js`, policy) });
  await assertShowsAlteredMessage(await openPage(t, server.url));
});

test("the package works in a Vite development server", async (t) => {
  await assertViteAppWorks(await openPage(t, await startViteDevServer(t, "vite")));
});

test("the package works in a Vite build with a base path", async (t) => {
  runProgram(projectDirectory, "node_modules/.bin/vite", "build", "vite", "--base", "/tools/app/");
  const server = await startServer({ "/tools/app/": join(projectDirectory, "vite/dist") });
  await assertViteAppWorks(await openPage(t, `${server.url}tools/app/`));
});

test("React strict mode receives one report per sample", async (t) => {
  const page = await openPage(t, await startViteDevServer(t, "react"));
  assert.equal((await waitForResult(page)).report?.verdict, "verified");
  await page.getByRole("button", { name: "Alter it" }).click();
  await assertShowsAlteredMessage(page);
  assert.equal(await page.locator("output", { hasText: "failed" }).innerText(), "verified failed");
});

test("VitePress renders the fallback on the server and the result in the browser, and its output is checked", async (t) => {
  runProgram(projectDirectory, "node_modules/.bin/vitepress", "build", "vitepress");
  const outputDirectory = join(projectDirectory, "vitepress/.vitepress/dist");
  assert.match(readFileSync(join(outputDirectory, "index.html"), "utf8"), /<handoff-check[^>]*>The two sides/);
  const checkOutput = runProgram(projectDirectory, "node_modules/.bin/handoff-check-docs", outputDirectory);
  assert.equal(checkOutput, "Elements: 1 matched.");
  const server = await startServer({ "/docs/": outputDirectory });
  await assertShowsAlteredMessage(await openPage(t, `${server.url}docs/`));
});
