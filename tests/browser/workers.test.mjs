// Helper workers, reuse between checks, and the choice of wasm module.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { startServer, useChromium } from "../support/browser.mjs";
import { commandPath, generateWorkload, getCasePaths, repositoryRoot, SDK_PAIR_PATHS } from "../support/cases.mjs";

const createPage = useChromium();
const largePaths = generateWorkload("steps", 2400);
let server;
before(async () => {
  server = await startServer({
    "/pkg/": join(repositoryRoot, "pkg/dist"),
    "/": { html: '<!doctype html><title>Host</title><input type="file" multiple>' },
  });
});
after(() => server.close());

/** Opens a page that has the package as `api` and `paths` as `files`. Counts its workers and records its wasm requests. */
async function openHost(t, paths, coreCount = 2) {
  const page = await createPage(t);
  const host = { page, workerCount: 0, wasmNames: [] };
  page.on("worker", () => host.workerCount++);
  page.on("request", (request) => request.url().endsWith(".wasm") && host.wasmNames.push(basename(request.url())));
  await page.goto(server.url);
  await page.locator("input").setInputFiles(paths);
  await page.evaluate(async (value) => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value });
    window.api = await import("/pkg/index.js");
    window.files = [...document.querySelector("input").files];
  }, coreCount);
  return host;
}

const runCheck = (page, options = {}) => page.evaluate((value) => window.api.check(window.files, value), options);
const runCommand = (paths) => JSON.parse(spawnSync(commandPath, ["--json", ...paths], { maxBuffer: 2 ** 28 }).stdout);

test("the report is the command's for any number of workers, and helpers end with the check", async (t) => {
  const expectedJson = JSON.stringify(runCommand(largePaths));
  for (const coreCount of [1, 2, 4]) {
    const host = await openHost(t, largePaths, coreCount);
    assert.equal(JSON.stringify(await runCheck(host.page)), expectedJson);
    assert.equal(host.workerCount, coreCount);
    assert.equal(await host.page.locator("iframe").count(), 1);
  }
});

test("a production of small files is shared between workers, and each file is read once", async (t) => {
  const paths = generateWorkload("cases", 150);
  const host = await openHost(t, paths);
  await host.page.evaluate(() => {
    const { bytes } = Blob.prototype;
    window.readCount = 0;
    Blob.prototype.bytes = function () {
      if (this instanceof File) window.readCount++;
      return bytes.call(this);
    };
  });
  assert.deepEqual(await runCheck(host.page), runCommand(paths));
  assert.deepEqual([host.workerCount, await host.page.evaluate(() => window.readCount)], [2, paths.length]);
});

test("a small input, and a large one that was just checked, start no helper", async (t) => {
  const smallHost = await openHost(t, SDK_PAIR_PATHS);
  await runCheck(smallHost.page);
  assert.equal(smallHost.workerCount, 1);

  const host = await openHost(t, largePaths);
  await runCheck(host.page);
  const report = await runCheck(host.page, { keys: ["ab".repeat(32)] });
  assert.deepEqual([report.verdict, report.passed, host.workerCount], ["verified", false, 2]);
});

test("bytes that change in place between two checks are verified again", async (t) => {
  const { page } = await openHost(t, largePaths);
  const outcomes = await page.evaluate(async () => {
    const files = await Array.fromAsync(window.files, async (file) => ({ name: file.name, bytes: await file.bytes() }));
    const { verdict } = await window.api.check(files);
    files[0].bytes[5000] ^= 1;
    return [verdict, await window.api.check(files).catch((error) => error.code)];
  });
  assert.deepEqual(outcomes, ["verified", "damaged_archive"]);
});

test("a helper that fails leaves its share to the first worker", async (t) => {
  const { page } = await openHost(t, largePaths);
  await page.evaluate(async () => {
    await window.api.preload();
    // Only a helper's response has a byte array.
    const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
    Object.defineProperty(MessagePort.prototype, "onmessage", {
      set(listener) {
        set.call(this, (event) => {
          if (!(event.data?.value instanceof Uint8Array)) return listener(event);
          window.hasHelperFailed = true;
          listener({ data: { type: "crashed", reason: "simulated crash" } });
        });
      },
    });
  });
  assert.deepEqual(await runCheck(page), runCommand(largePaths));
  assert.equal(await page.evaluate(() => window.hasHelperFailed), true);
});

test("cancelling a check terminates its helpers", async (t) => {
  const { page } = await openHost(t, largePaths, 4);
  const code = await page.evaluate(() => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    return window.api.check(window.files, options).catch((error) => error.code);
  });
  assert.equal(code, "cancelled");
  await page.locator("iframe").last().waitFor({ state: "detached" });
  assert.equal((await runCheck(page)).verdict, "verified");
});

test("check() loads only sanning.wasm for Sanning packs, and verifier.wasm when it needs more", async (t) => {
  const pairHost = await openHost(t, SDK_PAIR_PATHS);
  assert.deepEqual(await runCheck(pairHost.page), runCommand(SDK_PAIR_PATHS));
  assert.deepEqual(pairHost.wasmNames, ["sanning.wasm"]);
  const { keys } = await runCheck(pairHost.page);
  const base64Keys = keys.map(({ key }) => Buffer.from(key, "hex").toString("base64"));
  assert.equal((await runCheck(pairHost.page, { keys: base64Keys })).pinned_keys.length, keys.length);
  assert.deepEqual(pairHost.wasmNames, ["sanning.wasm", "verifier.wasm"]);

  const exportPaths = getCasePaths("body-export");
  const exportHost = await openHost(t, exportPaths);
  assert.deepEqual(await runCheck(exportHost.page), runCommand(exportPaths));
  assert.equal(exportHost.wasmNames.at(-1), "verifier.wasm");
});
