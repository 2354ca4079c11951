// Each failure has a cause and a remedy, and the next check recovers from it.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { appendFileSync, cpSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";
import { attemptRequests, openSample, selectFiles, startServer, useSite, waitForResult } from "../support/browser.mjs";
import { createTemporaryDirectory, getCasePaths, repositoryRoot, SDK_PAIR_PATHS } from "../support/cases.mjs";
import { PAIR_URLS, useHostPage } from "../support/host-page.mjs";

const WASM_BYTES = readFileSync(join(repositoryRoot, "pkg/dist/verifier.wasm"));
const TRUNCATED_WASM = WASM_BYTES.subarray(0, 100_000);
const PAIR_ELEMENT = `<handoff-check src="${PAIR_URLS}"></handoff-check>`;

const respondWithStatus = (status) => (_, response) => response.writeHead(status).end();

async function checkAgain(page) {
  await page.getByRole("button", { name: "Check again" }).click();
  return waitForResult(page);
}

/** Calls `check` on a sample, and resolves to the verdict, or to the error's code and message. */
function checkThroughApi(page) {
  return page.evaluate(async () => {
    const [{ check }, { loadSample }] = await Promise.all([import("/pkg/index.js"), import("/pkg/samples.js")]);
    return check((await loadSample("honest-handoff")).files).then(
      ({ verdict }) => ({ verdict }),
      ({ code, message }) => ({ code, message }),
    );
  });
}

function assertCouldNotLoad(result, message) {
  assert.equal(result.code, "could_not_load", result.message);
  assert.match(result.message, message);
}

/** Makes the next check of `worker` grow its linear memory by 256 MiB, as a large check would. */
function growLinearMemory(worker) {
  return worker.evaluate(() => {
    const descriptor = Object.getOwnPropertyDescriptor(WebAssembly.Memory.prototype, "buffer");
    addEventListener("message", function handleMessage({ data }) {
      // The page may still request the print layout of the previous report. Only a check sends files.
      if (data.type !== "files") return;
      removeEventListener("message", handleMessage);
      Object.defineProperty(WebAssembly.Memory.prototype, "buffer", {
        get() {
          Object.defineProperty(WebAssembly.Memory.prototype, "buffer", descriptor);
          this.grow(4096);
          return this.buffer;
        },
      });
    });
  });
}

describe("the element and the API", () => {
  const openHostPage = useHostPage();

  const ASSET_FAILURES = {
    "404 on the wasm": ["verifier.wasm", respondWithStatus(404), /verifier\.wasm .* 404\. Publish .*configure\(\)/],
    "404 on the worker": ["worker.js", respondWithStatus(404), /worker\.js .* 404\. Publish .*configure\(\)/],
    "403 on the wasm": ["verifier.wasm", respondWithStatus(403), /403\. The server denied access\. Sign in/],
    "503 on the worker": ["worker.js", respondWithStatus(503), /503\. .* Check again later/],
    "a truncated wasm": [
      "verifier.wasm",
      { html: TRUNCATED_WASM },
      /truncated or corrupt \(100000 bytes\)\. Check again/,
    ],
    "an empty wasm": ["verifier.wasm", { html: "" }, /truncated or corrupt \(0 bytes\)/],
    "an interrupted transfer": [
      "verifier.wasm",
      (_, response) => {
        response.writeHead(200, { "content-length": WASM_BYTES.length });
        response.write(TRUNCATED_WASM, () => response.socket.end());
      },
      /ended before the file was complete\. Check the connection/,
    ],
    "the wasm of another module": [
      "verifier.wasm",
      { html: readFileSync(join(repositoryRoot, "pkg/dist/lab.wasm")) },
      /verifier\.wasm did not start: .* from one version/,
    ],
    "a truncated worker": [
      "worker.js",
      { html: "(() => {", headers: { "content-type": "text/javascript" } },
      /worker\.js did not start: .* truncated or not a script\. Publish/,
    ],
  };
  for (const [name, [fileName, route, message]] of Object.entries(ASSET_FAILURES)) {
    test(`${name} has a cause and a remedy, and Check again recovers`, async (t) => {
      const { page } = await openHostPage(t, PAIR_ELEMENT, { routes: { [`/pkg/${fileName}`]: route } });
      assertCouldNotLoad(await waitForResult(page), message);
      assertCouldNotLoad(await checkThroughApi(page), message);
      await page.route(`**/${fileName}`, (route) =>
        route.fulfill({ path: join(repositoryRoot, "pkg/dist", fileName) }),
      );
      assert.equal((await checkAgain(page)).report?.verdict, "verified");
      assert.equal(await page.getByRole("alert").count(), 0);
    });
  }

  test("404 on a src has a remedy", async (t) => {
    const { page } = await openHostPage(t, '<handoff-check src="/case/gone.zip"></handoff-check>');
    assertCouldNotLoad(await waitForResult(page), /gone\.zip .* 404\. Publish the file there, or correct its URL/);
  });

  test("a missing wasm is not blamed on evidence that is served as HTML", async (t) => {
    const routes = { "/pkg/verifier.wasm": respondWithStatus(404), "/pack": { html: readFileSync(SDK_PAIR_PATHS[0]) } };
    const { page } = await openHostPage(t, '<handoff-check src="/pack"></handoff-check>', { routes });
    assertCouldNotLoad(await waitForResult(page), /verifier\.wasm .* 404/);
  });

  test("under Trusted Types, check runs in an isolated worker", async (t) => {
    const policy = "require-trusted-types-for 'script'; trusted-types handoff-check";
    const { page } = await openHostPage(t, "", { policy });
    assert.deepEqual(await checkThroughApi(page), { verdict: "verified" });
    assert.deepEqual(await page.workers()[0].evaluate(attemptRequests, page.url()), []);
  });

  test("under Trusted Types, the element displays its report", async (t) => {
    const policy = "require-trusted-types-for 'script'; trusted-types handoff-check";
    const { page } = await openHostPage(t, '<handoff-check sample="altered-message"></handoff-check>', { policy });
    assert.equal((await waitForResult(page)).report.verdict, "failed");
    assert.match(await page.locator(".hc-verdict").first().innerText(), /^Failed/);
  });

  test("a host that disallows the Trusted Types policy is told its name", async (t) => {
    const { page } = await openHostPage(t, "", { policy: "require-trusted-types-for 'script'; trusted-types other" });
    assertCouldNotLoad(await checkThroughApi(page), /enforces Trusted Types.* trusted-types handoff-check/);
  });

  for (const path of ["/pkg/verifier.wasm", "/pkg/worker.js", "/pkg/samples/honest-handoff.js"]) {
    test(`a server that is silent on ${path} fails the check after one timeout`, async (t) => {
      const { promise: requestReceived, resolve } = Promise.withResolvers();
      const { page, element } = await openHostPage(t, "<handoff-check></handoff-check>", {
        routes: { [path]: resolve },
      });
      await page.clock.install();
      await element.evaluate((node) => node.setAttribute("sample", "honest-handoff"));
      await requestReceived;
      // Once the sample has loaded, the check is queued behind the element's preload.
      if (!path.includes("samples")) await page.evaluate(() => import("/pkg/samples/honest-handoff.js"));
      await page.clock.fastForward(31_000);
      assertCouldNotLoad(await waitForResult(page), /no response for 30 seconds\. Check the connection/);
    });
  }

  test("src has at most 64 pending downloads, and a slow one does not hold back the others", async (t) => {
    const { page, element } = await openHostPage(t, "<handoff-check></handoff-check>");
    const extraUrls = Array.from({ length: 200 }, (_, index) => `/extra/${index}.txt`);
    await page.evaluate((extraCount) => {
      const originalFetch = fetch;
      const { promise: lastRequested, resolve } = Promise.withResolvers();
      let pendingCount = 0;
      window.maxPendingCount = 0;
      window.fetch = async (url, options) => {
        if (!url.pathname.startsWith("/extra/")) return originalFetch(url, options);
        window.maxPendingCount = Math.max(window.maxPendingCount, ++pendingCount);
        if (url.pathname === `/extra/${extraCount - 1}.txt`) resolve();
        await (url.pathname === "/extra/0.txt" ? lastRequested : undefined);
        pendingCount--;
        return new Response(url.pathname);
      };
    }, extraUrls.length);
    await element.evaluate((node, src) => node.setAttribute("src", src), `${extraUrls.join(" ")} ${PAIR_URLS}`);
    assert.equal((await waitForResult(page)).report?.inputs.length, extraUrls.length + 2);
    assert.equal(await page.evaluate(() => window.maxPendingCount), 64);
  });

  test("a download that is stored in several Blobs arrives intact", async (t) => {
    const bytes = Buffer.from(Uint32Array.from({ length: 2_400_000 }, (_, index) => index).buffer);
    const routes = { "/large.bin": (_, response) => response.end(bytes) };
    const { page } = await openHostPage(t, `<handoff-check src="/large.bin ${PAIR_URLS}"></handoff-check>`, { routes });
    const { sha256 } = (await waitForResult(page)).report.inputs.find(({ name }) => name === "large.bin");
    assert.equal(sha256, hash("sha256", bytes));
  });

  test("kernelMemory reports the peak of a large check after its worker is terminated", async (t) => {
    const { page } = await openHostPage(t, "");
    await checkThroughApi(page);
    const [worker] = page.workers();
    await growLinearMemory(worker);
    await Promise.all([worker.waitForEvent("close"), checkThroughApi(page)]);
    assert.ok((await page.evaluate(async () => (await import("/pkg/index.js")).kernelMemory())) > 256 << 20);
  });
});

describe("the page", () => {
  const openSite = useSite();

  test("with WebAssembly turned off, the error says how to continue", async (t) => {
    const beforeNavigation = (page) => page.addInitScript(() => delete globalThis.WebAssembly);
    const page = await openSite(t, { beforeNavigation });
    assertCouldNotLoad(await selectFiles(page, SDK_PAIR_PATHS), /^WebAssembly is turned off.* Turn it on.* command/);
  });

  for (const [change, changeFile] of Object.entries({
    changed: (path) => appendFileSync(path, "x"),
    deleted: rmSync,
  })) {
    test(`a chosen file that was ${change} is named`, async (t) => {
      const path = join(createTemporaryDirectory(), basename(SDK_PAIR_PATHS[0]));
      cpSync(SDK_PAIR_PATHS[0], path, { preserveTimestamps: true });
      const page = await openSite(t);
      await selectFiles(page, path);
      changeFile(path);
      const { code, message } = await selectFiles(page, SDK_PAIR_PATHS[1]);
      assert.equal(code, "read_failed");
      assert.ok(message.includes(basename(path)), message);
      assert.match(message, /changed, moved or deleted/);
    });
  }

  test("choosing a changed file again replaces its stale entry", async (t) => {
    const page = await openSite(t);
    const path = join(createTemporaryDirectory(), basename(SDK_PAIR_PATHS[0]));
    writeFileSync(path, readFileSync(getCasePaths("pair-one-message")[0]));
    utimesSync(path, 1e9, 1e9);
    await selectFiles(page, [path, SDK_PAIR_PATHS[1]]);
    writeFileSync(path, readFileSync(SDK_PAIR_PATHS[0]));
    const { report } = await selectFiles(page, path);
    assert.deepEqual([report?.verdict, report?.inputs.length], ["verified", 2]);
  });

  test("Check again bypasses an HTTP cache that holds a truncated wasm", async (t) => {
    const siteDirectory = join(repositoryRoot, "www/dist");
    let wasmBytes = TRUNCATED_WASM;
    const sendWasm = (_, response) => response.writeHead(200, { "cache-control": "max-age=600" }).end(wasmBytes);
    const server = await startServer({ "/pkg/verifier.wasm": sendWasm, "/": siteDirectory });
    t.after(server.close);
    const page = await openSite(t);
    await page.goto(server.url);
    assertCouldNotLoad(await selectFiles(page, SDK_PAIR_PATHS), /truncated or corrupt/);
    wasmBytes = WASM_BYTES;
    assert.equal((await checkAgain(page)).report?.verdict, "verified");
  });

  test("a check that is cancelled while offline can be repeated", async (t) => {
    const page = await openSite(t);
    await selectFiles(page, SDK_PAIR_PATHS[0]);
    await page.context().setOffline(true);
    await page.workers()[0].evaluate(() => {
      addEventListener("message", ({ data }) => {
        // Suppress the responses, so that the check never completes.
        if (data.type === "check") MessagePort.prototype.postMessage = () => console.log("checking");
      });
    });
    const checkStarted = page.waitForEvent("console", (message) => message.text() === "checking");
    await Promise.all([checkStarted, page.locator("#files").setInputFiles(SDK_PAIR_PATHS[1])]);
    await page.getByRole("button", { name: "Cancel" }).click();
    assert.equal((await waitForResult(page)).code, "cancelled");
    assert.equal((await checkAgain(page)).report?.verdict, "verified");
  });

  test("Check again downloads a sample whose download failed", async (t) => {
    const page = await openSite(t);
    await page.route("**/samples/*", (route) => route.abort());
    assertCouldNotLoad(await openSample(page, "Replay bundle"), /^The sample .* Check the connection/);
    await page.unrouteAll();
    assert.equal((await checkAgain(page)).report?.verdict, "STRUCTURALLY_VALID");
    assert.equal(await page.locator(".hc-failure").count(), 0);
  });

  test("in the playground, Check again replaces the error above the report", async (t) => {
    const beforeNavigation = (page) => page.route("**/verifier.wasm", (route) => route.abort());
    const page = await openSite(t, { path: "#playground", beforeNavigation });
    const verdicts = page.locator(".lab-verdicts");
    await verdicts.getByText("The check could not run").waitFor();
    await page.unrouteAll();
    await page.getByRole("button", { name: "Check again" }).click();
    await verdicts.getByText("This example").waitFor();
    assert.doesNotMatch(await page.locator("#playground-view").innerText(), /could not run/);
  });

  test("removing the files of a large check terminates its worker, and the next check needs no network", async (t) => {
    const page = await openSite(t);
    await selectFiles(page, SDK_PAIR_PATHS[0]);
    await page.context().setOffline(true);
    const [worker] = page.workers();
    await growLinearMemory(worker);
    await selectFiles(page, SDK_PAIR_PATHS[1]);
    assert.ok(page.workers().includes(worker), "the worker must outlive the displayed report");
    await Promise.all([worker.waitForEvent("close"), page.getByRole("button", { name: "Remove all" }).click()]);
    assert.equal((await selectFiles(page, SDK_PAIR_PATHS)).report?.verdict, "verified");
  });
});
