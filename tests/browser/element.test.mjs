import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  attemptRequests,
  fillKeys,
  findAxeViolations,
  getVerdictText,
  startRecordingServer,
  waitForElementResult,
  waitForResult,
} from "../support/browser.mjs";
import { SDK_PAIR_PATHS } from "../support/cases.mjs";
import { PAIR_URLS, SCRIPT_TAG, useHostPage } from "../support/host-page.mjs";

const openHostPage = useHostPage();
const HONEST_ELEMENT = '<handoff-check sample="honest-handoff">Fallback</handoff-check>';

test("src replaces the fallback with a compact result that can be expanded", async (t) => {
  const { page, element } = await openHostPage(
    t,
    `<handoff-check id="pair" src="${PAIR_URLS}"><p>Fallback</p></handoff-check>`,
  );
  const { id, report } = await waitForResult(page);
  assert.deepEqual([id, report.verdict], ["pair", "verified"]);
  assert.deepEqual(await element.evaluate((node) => node.report), report);
  assert.equal(await page.getByText("Fallback").isVisible(), false);
  assert.equal(await page.locator("[data-panel=checks]").count(), 0);
  assert.ok(await page.evaluate(() => document.activeElement === document.body), "the element must not take focus");
  await page.getByRole("button", { name: "Show the full report" }).click();
  await page.locator("[data-panel=checks]").waitFor();
  assert.deepEqual(await findAxeViolations(page), []);
});

test("a summary link expands the element and focuses its target", async (t) => {
  const { page } = await openHostPage(t, '<handoff-check sample="altered-message"></handoff-check>');
  await waitForResult(page);
  const link = page.locator(".hc-summary a[href^='#hc-']").first();
  await link.click();
  await page.locator(`${await link.getAttribute("href")}:focus`).waitFor();
});

test("the element inherits the host's font and colours", async (t) => {
  const { page } = await openHostPage(
    t,
    `<div style="font-family: cursive; --hc-passed: rgb(1, 2, 3)">${HONEST_ELEMENT}</div>`,
  );
  await waitForResult(page);
  const getStyle = (selector, name) =>
    page.locator(selector).evaluate((node, name) => getComputedStyle(node)[name], name);
  assert.equal(await getStyle(".hc-scope", "fontFamily"), "cursive");
  assert.equal(await getStyle(".hc-verdict", "color"), "rgb(1, 2, 3)");
});

test("the keys attribute pins keys, and a sample's archive can be added", async (t) => {
  const { page, element } = await openHostPage(
    t,
    `<handoff-check src="${PAIR_URLS}" keys="${"0".repeat(64)}"></handoff-check>`,
  );
  assert.equal((await waitForResult(page)).report.exit_code, 1);
  await element.evaluate((node) => Object.assign(node, { keys: null, src: null, sample: "add-the-archive" }) && null);
  assert.equal((await waitForResult(page)).report.ceiling, "STRUCTURALLY_VALID");
  await page.locator("[data-action=add-archive]").first().click();
  assert.equal((await waitForResult(page)).report.attained, "FULLY_REPLAYABLE");
});

test("ten elements share one worker, and each starts when it is on screen", async (t) => {
  const { page, requests, element } = await openHostPage(
    t,
    `<div style="height: 300vh"></div>${HONEST_ELEMENT.repeat(10)}`,
  );
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  const getAssetRequests = () => requests.filter((path) => /verifier|worker/.test(path)).sort();
  assert.deepEqual(getAssetRequests(), []);
  assert.ok((await element.boundingBox()).height > 300, "its height is reserved");
  await element.scrollIntoViewIfNeeded();
  await waitForResult(page);
  assert.equal(await page.locator("handoff-check").last().locator(".hc-report > *").count(), 0);
  for (const otherElement of await page.locator("handoff-check").all()) {
    await waitForElementResult(otherElement);
    assert.match(await getVerdictText(otherElement), /^Verified/);
  }
  assert.deepEqual(getAssetRequests(), ["/pkg/verifier.wasm", "/pkg/worker.js"]);
});

test("the script can be loaded twice, and the element can be reconnected", async (t) => {
  const { page, element } = await openHostPage(t, SCRIPT_TAG.replace(".js", ".js?again") + HONEST_ELEMENT);
  await waitForResult(page);
  await element.evaluate(async (node) => {
    node.remove();
    await new Promise((resolve) => setTimeout(resolve));
    document.body.append(node);
  });
  assert.equal((await waitForResult(page)).report.verdict, "verified");
  assert.equal(await page.locator(".hc-verdict").count(), 1);
});

test("a change during a download displays only the new result", async (t) => {
  const { promise: responsePromise, resolve: onRequest } = Promise.withResolvers();
  const routes = { "/slow": (_, response) => onRequest(response) };
  const { page, element } = await openHostPage(t, '<handoff-check src="/slow.zip"></handoff-check>', { routes });
  const response = await responsePromise;
  await element.evaluate((node) => node.setAttribute("sample", "altered-message"));
  response.end("too late");
  assert.equal((await waitForResult(page)).report.verdict, "failed");
  assert.deepEqual(await page.evaluate(() => window.resultEvents), []);
});

test("a change during a check displays only the new result, and other reports survive worker termination", async (t) => {
  const { page } = await openHostPage(t, `${HONEST_ELEMENT}<handoff-check id="second"></handoff-check>`, {
    viewport: { width: 1280, height: 2000 },
  });
  await waitForResult(page);
  const [worker] = page.workers();
  // Suppress the worker's responses, so that the next check never completes.
  await worker.evaluate(() => {
    MessagePort.prototype.postMessage = () => console.log("checking");
  });
  const checkStarted = page.waitForEvent("console", (message) => message.text() === "checking");
  await page.locator("#second").evaluate((node) => node.setAttribute("sample", "missing-side"));
  await checkStarted;
  await page.locator("#second").evaluate((node) => node.setAttribute("sample", "altered-message"));
  assert.equal((await waitForResult(page)).report.verdict, "failed");
  assert.match(await getVerdictText(page.locator("#second")), /^failed/i);
  await page.getByRole("button", { name: "Show the full report" }).first().click();
  await page.locator("[data-panel=checks]").waitFor();
});

const FALLBACK_PAGE = { html: "<!doctype html><title>Not found</title>" };
const FAILURE_CASES = {
  "no wasm-unsafe-eval": [{ policy: "script-src 'self'" }, /script-src 'wasm-unsafe-eval'/],
  "no workers": [{ policy: "worker-src 'none'" }, /worker-src blob:/],
  "no connections": [{ policy: "connect-src 'none'" }, /connect-src 'self'/],
  "trusted types": [
    { policy: "require-trusted-types-for 'script'; trusted-types other" },
    /enforces Trusted Types.*trusted-types handoff-check/,
  ],
  "HTML for the wasm": [
    { routes: { "/pkg/verifier.wasm": FALLBACK_PAGE } },
    /http:\S+\/pkg\/verifier\.wasm is not WebAssembly/,
  ],
  "HTML for the worker": [{ routes: { "/pkg/worker.js": FALLBACK_PAGE } }, /http:\S+\/pkg\/worker\.js did not start/],
  "an HTML fallback for a src URL": [
    { body: `<handoff-check src="${PAIR_URLS} /missing/receipts">Fallback</handoff-check>` },
    /http:\S+\/missing\/receipts returned an HTML page/,
  ],
  "an HTML fallback for a missing .html file": [
    { body: `<handoff-check src="${PAIR_URLS} /report.html">Fallback</handoff-check>` },
    /http:\S+\/report\.html returned an HTML page/,
  ],
  "an HTML fallback labelled as a zip": [
    {
      body: `<handoff-check src="${PAIR_URLS} /third.zip">Fallback</handoff-check>`,
      routes: { "/third.zip": { ...FALLBACK_PAGE, headers: { "content-type": "application/zip" } } },
    },
    /http:\S+\/third\.zip returned an HTML page/,
  ],
  "an unknown sample": [{ body: HONEST_ELEMENT.replace("honest", "modest") }, /no sample "modest-handoff".*lists them/],
  "a missing file": [
    { body: '<handoff-check src="/case/gone.zip">Fallback</handoff-check>' },
    /\/case\/gone\.zip.*404/,
  ],
};
for (const [name, [{ body = HONEST_ELEMENT, ...options }, message]] of Object.entries(FAILURE_CASES)) {
  test(`${name}: the element reports the cause and keeps the fallback`, async (t) => {
    const { page, element } = await openHostPage(t, body, options);
    assert.match((await waitForResult(page)).message, message);
    assert.match(await page.getByRole("alert").innerText(), /^The check could not run/);
    assert.match(await page.getByRole("alert").innerText(), message);
    assert.equal(await element.innerText(), "Fallback");
    assert.equal(await page.locator("progress, .hc-verdict").count(), 0);
  });
}

test("a download fails after the idle timeout", async (t) => {
  const { page, element } = await openHostPage(t, "<handoff-check></handoff-check>", {
    routes: { "/silent": () => {} },
  });
  await page.evaluate(async () => (await import("/pkg/index.js")).preload());
  await page.clock.install();
  const requestSent = page.waitForRequest("**/silent.zip");
  await element.evaluate((node) => node.setAttribute("src", "/silent.zip"));
  await requestSent;
  await page.clock.fastForward(31_000);
  assert.match((await waitForResult(page)).message, /silent\.zip could not be fetched: no response/);
});

test("properties assigned before the element is upgraded are applied and stay reactive", async (t) => {
  const { page } = await openHostPage(t, "");
  await page.evaluate((src) => {
    // An element of another document is upgraded only when it is inserted into this one.
    const element = document.implementation.createHTMLDocument().createElement("handoff-check");
    document.body.append(Object.assign(element, { src, keys: "0".repeat(64) }));
  }, PAIR_URLS);
  assert.deepEqual((await waitForResult(page)).report.pinned_keys, ["0".repeat(64)]);
  await page.locator("handoff-check").evaluate((element) => {
    Object.assign(element, { src: element.src.split(" ")[0], keys: "" });
  });
  const { report } = await waitForResult(page);
  assert.deepEqual([report.verdict, report.pinned_keys], ["incomplete", []]);
});

test("evidence served as text/html is accepted", async (t) => {
  const routes = { "/mislabelled": { html: readFileSync(SDK_PAIR_PATHS[1]) } };
  const body = `<handoff-check src="${PAIR_URLS.split(" ")[0]} /mislabelled"></handoff-check>`;
  const { page } = await openHostPage(t, body, { routes });
  assert.equal((await waitForResult(page)).report?.verdict, "verified");
});

test("keys entered in the element survive a change of src", async (t) => {
  const { page, element } = await openHostPage(t, `<handoff-check src="${PAIR_URLS}"></handoff-check>`);
  await waitForResult(page);
  await page.locator("[data-action=keys]:visible").first().click();
  await fillKeys(page, "0".repeat(64));
  await page.getByRole("button", { name: "Apply" }).click();
  await waitForResult(page);
  await element.evaluate((node) => node.setAttribute("src", node.src.split(" ").reverse().join(" ")));
  assert.equal((await waitForResult(page)).report.exit_code, 1);
});

test("on a host without a CSP, the worker cannot send a request", async (t) => {
  const recorder = await startRecordingServer(t);
  const { page } = await openHostPage(t, HONEST_ELEMENT);
  await waitForResult(page);
  assert.deepEqual(await page.workers()[0].evaluate(attemptRequests, recorder.url), []);
  assert.deepEqual(recorder.requestedUrls, []);
});

test("a host that forbids blob: workers gets a working worker without isolation", async (t) => {
  const recorder = await startRecordingServer(t);
  const { page } = await openHostPage(t, HONEST_ELEMENT, { policy: "worker-src 'self'" });
  assert.equal((await waitForResult(page)).report?.verdict, "verified");
  assert.equal(await page.locator("iframe").count(), 0);
  assert.equal((await page.workers().at(-1).evaluate(attemptRequests, recorder.url)).length, 4);
});

test("reports belong to the caller's realm, and a check succeeds after the worker's frame is removed", async (t) => {
  const { page, element } = await openHostPage(t, HONEST_ELEMENT);
  await waitForResult(page);
  assert.ok(await element.evaluate((node) => node.report instanceof Object));
  await page.locator("iframe").evaluate((frame) => frame.remove());
  await element.evaluate((node) => node.setAttribute("sample", "altered-message"));
  assert.equal((await waitForResult(page)).report?.verdict, "failed");
});

test("ResultView.show rejects unknown and null options with invalid_argument", async (t) => {
  const { page } = await openHostPage(t, "");
  for (const [options, message] of [
    [{ keys: [] }, /unknown option "keys"/],
    [null, /must be an object/],
  ]) {
    await page.evaluate(async (showOptions) => {
      const { ResultView } = await import("/pkg/result.js");
      await new ResultView(document.body).show([], showOptions);
    }, options);
    const result = await waitForResult(page);
    assert.equal(result.code, "invalid_argument");
    assert.match(result.message, message);
  }
});
