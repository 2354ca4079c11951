// The main flows of the page and the element, in Firefox and WebKit. The other suites run in Chromium.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { attemptRequests, startRecordingServer, startServer } from "../support/browser.mjs";
import {
  createTemporaryDirectory,
  getCasePaths,
  getSamplePaths,
  repositoryRoot,
  SDK_PAIR_PATHS,
} from "../support/cases.mjs";
import { ENGINES } from "../support/drivers.mjs";
import { HOST_ROUTES, PAIR_URLS, renderHostPage } from "../support/host-page.mjs";
import { instrumentHtml, PortablePage } from "../support/portable-page.mjs";

const SITE_DIRECTORY = join(repositoryRoot, "www/dist");
const readSiteHtml = (name) => instrumentHtml(readFileSync(join(SITE_DIRECTORY, name), "utf8"));

function writeTemporaryFile(name, content) {
  const path = join(createTemporaryDirectory(), name);
  writeFileSync(path, content);
  return path;
}

const OFFLINE_URL = pathToFileURL(writeTemporaryFile("offline.html", readSiteHtml("offline.html"))).href;

/** Runs in the page. Queues each download as a result event, because WebKitGTK would open a native dialog. */
function interceptDownloads() {
  const { createObjectURL } = URL;
  const blobsByUrl = new Map();
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobsByUrl.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = async function () {
    window.resultEvents.push({ name: this.download, text: await blobsByUrl.get(this.href).text() });
  };
}

/** Clicks the Export menu's entry `label`, and returns the result event that it queues. */
async function exportFile(page, label) {
  await page.evaluate(interceptDownloads);
  await page.click(".hc-menu-button");
  await page.click(".hc-menu button", label);
  return page.waitForResult();
}

/** Runs in the page. Clicks Cancel as soon as a check is sent to the worker, so that the check cannot finish first. */
function cancelNextCheck() {
  const workerPrototype = document.querySelector("iframe").contentWindow.Worker.prototype;
  const { postMessage } = workerPrototype;
  workerPrototype.postMessage = function (...args) {
    postMessage.apply(this, args);
    if (args[0].type === "check") queueMicrotask(() => document.querySelector(".hc-progress button").click());
  };
}

const FORM_HTML = `<!doctype html><meta charset="utf-8">
  <body onclick="clickedTags.push(event.target.tagName)"><script>window.clickedTags = [];</script>
  <button>Button</button><input type="text">
  <input id="files" type="file" multiple onchange="resultEvents.push({ fileCount: files.length })">`;

for (const { name, launch, skipReason } of ENGINES) {
  describe(name, { skip: skipReason }, () => {
    let driver;
    before(
      async () => {
        driver = await launch();
      },
      { timeout: 120_000 },
    );
    after(() => driver?.close());

    async function openRoutes(t, routes, path = "") {
      const server = await startServer(routes);
      t.after(server.close);
      return PortablePage.open(t, driver, server.url + path);
    }
    const openSite = (t, fragment = "") =>
      openRoutes(
        t,
        { "/index.html": { html: readSiteHtml("index.html") }, "/": SITE_DIRECTORY },
        `index.html${fragment}`,
      );
    const openHostPage = (t, body, routes) =>
      openRoutes(t, { ...routes, ...HOST_ROUTES, "/": { html: instrumentHtml(renderHostPage(body)) } });

    /** Opens `FORM_HTML`. `changePage` runs in it between locating an element and the first attempt to act on it. */
    async function openChangingForm(t, changePage) {
      await openRoutes(t, { "/": { html: instrumentHtml(FORM_HTML) } });
      let attemptCount = 0;
      const evaluateElement = async (...args) => {
        const element = await driver.evaluateElement(...args);
        if (attemptCount++ % 2 === 0) await driver.evaluate(changePage);
        return element;
      };
      return new PortablePage({ ...driver, evaluateElement });
    }

    test("PortablePage locates a replaced element again, and acts on it once", async (t) => {
      const page = await openChangingForm(t, () => {
        const { element } = window.currentAction;
        element.replaceWith(element.cloneNode(true));
      });
      await page.click("button");
      assert.deepEqual(await page.evaluate(() => window.clickedTags), ["BUTTON"]);
      await page.typeText("[type=text]", "abc");
      assert.equal(await page.evaluate(() => document.querySelector("[type=text]").value), "abc");
      assert.deepEqual(await page.selectFiles(SDK_PAIR_PATHS), { fileCount: 2 });
    });

    test("PortablePage repeats a click during which its element moves", async (t) => {
      const page = await openChangingForm(t, () => {
        document.onmousedown = () => document.body.setAttribute("style", "padding: 100px");
      });
      await page.click("button");
      assert.deepEqual(await page.evaluate(() => window.clickedTags), ["BUTTON"]);
    });

    test("chosen files give a pass, a refusal and a failure", async (t) => {
      const page = await openSite(t);
      assert.equal((await page.selectFiles(SDK_PAIR_PATHS)).report?.verdict, "verified");
      assert.deepEqual(await page.waitForTexts(".hc-verdict:focus"), ["Verified · Signers not confirmed"]);

      const truncatedPath = writeTemporaryFile("other.zip", readFileSync(SDK_PAIR_PATHS[0]).subarray(0, 900));
      assert.match((await page.selectFiles([truncatedPath])).message, /other\.zip/);
      assert.match((await page.waitForTexts(".refused"))[0], /other\.zip.*cut short/s);

      await page.click("#clear");
      assert.equal((await page.selectFiles(getSamplePaths("altered-message"))).report?.verdict, "failed");
      assert.match((await page.waitForTexts(".hc-verdict"))[0], /^Failed/);
    });

    test("the case table sorts, searches and opens a case, and Back returns to its row", async (t) => {
      const page = await openSite(t);
      const { report } = await page.selectFiles(getCasePaths("pair-two-cases-at-once"));
      const [firstId, secondId] = report.cases.map((row) => row.case_id).sort();
      for (const order of ["ascending", "descending"]) {
        await page.click("[data-case-sort=case]");
        await page.waitForTexts(`[aria-sort=${order}] > [data-case-sort=case]:focus`);
      }
      assert.deepEqual(await page.waitForTexts("[data-case-index]"), [secondId, firstId]);
      await page.typeText("[data-case-search]", firstId);
      // A prefix of the id may already match one case, and each later keystroke replaces the rows again.
      await page.waitForTexts("[data-case-rows]:not([aria-busy])");
      await page.waitForTexts("[data-case-count]", "1 of 2 cases");
      await page.click("[data-case-index]");
      assert.deepEqual(await page.waitForTexts(".hc-bar .hc-label"), [`Case ${firstId}`]);
      await page.click("button", "Back to all cases");
      assert.deepEqual(await page.waitForTexts("[data-case-index]:focus"), [firstId]);
    });

    test("the timeline opens a row and searches the records", async (t) => {
      const page = await openSite(t);
      await page.selectFiles(getSamplePaths("ran-after-refusal"));
      await page.click(".hc-nav a", "Timeline");
      await page.click(".hc-row-toggle", "reserve-funds");
      await page.waitForTexts(".hc-row-details", "8200");
      await page.typeText("[data-panel=timeline] [type=search]", "RESERVED");
      assert.deepEqual(await page.waitForTexts("mark", "reserved"), ["reserved"]);
      assert.equal((await page.waitForTexts(".hc-row-toggle")).length, 1);
    });

    test("the Export menu saves and prints a sample's report", async (t) => {
      const page = await openSite(t);
      await page.click("[data-sample=altered-message]");
      const { report } = await page.waitForResult();
      const download = await exportFile(page, "Download JSON");
      assert.match(download.name, /\.json$/);
      assert.deepEqual(JSON.parse(download.text), report);

      await page.evaluate(() => {
        window.print = () => window.resultEvents.push({ text: document.querySelector(".hc-print-view").textContent });
      });
      assert.match((await exportFile(page, "Print")).text, /pair_failed/);
    });

    test("a pinned key that signed nothing fails the check until it is cleared", async (t) => {
      const page = await openSite(t);
      const key = "ab".repeat(32);
      await page.click("#edit-keys");
      await page.typeText("dialog textarea", key);
      // The preview of the keys moves the dialog's buttons.
      await page.waitForTexts("dialog [role=status]", "1 key was read");
      await page.click("dialog button", "Apply");
      await page.waitForTexts("#keys-list li", key);
      const { report } = await page.selectFiles(SDK_PAIR_PATHS);
      assert.deepEqual([report.passed, report.pinned_keys], [false, [key]]);
      assert.deepEqual(await page.waitForTexts(".hc-verdict"), ["Unexpected keys"]);
      await page.click("#toggle-inputs");
      await page.click("#clear-keys");
      assert.equal((await page.waitForResult()).report.passed, true);
    });

    test("Cancel stops a check, and the next check succeeds", async (t) => {
      const page = await openSite(t);
      await page.selectFiles(SDK_PAIR_PATHS.slice(0, 1));
      await page.evaluate(cancelNextCheck);
      assert.equal((await page.selectFiles(SDK_PAIR_PATHS.slice(1))).code, "cancelled");
      await page.click("button", "Check again");
      assert.equal((await page.waitForResult()).report?.verdict, "verified");
    });

    test("a sample link opens its report", async (t) => {
      const page = await openSite(t, "#sample=missing-side");
      assert.equal((await page.waitForResult()).report?.verdict, "incomplete");
      assert.match((await page.waitForTexts("#playground-view .hc-verdict"))[0], /^Incomplete/);
    });

    test("offline.html checks and exports from disk, and a playground switch changes the verdict", async (t) => {
      const page = await PortablePage.open(t, driver, OFFLINE_URL);
      assert.equal((await page.selectFiles(SDK_PAIR_PATHS)).report?.verdict, "verified");
      assert.equal(JSON.parse((await exportFile(page, "Download JSON")).text).verdict, "verified");
      assert.match((await exportFile(page, "Download HTML")).text, /What this does not prove/);
      await page.click("[data-view=playground]");
      assert.equal((await page.waitForResult()).report?.verdict, "verified");
      await page.click("[role=tab]", "Switches");
      await page.click(".hc-switches input[value=alter]");
      assert.equal((await page.waitForResult()).report?.verdict, "failed");
      assert.deepEqual(await page.waitForTexts('.lab-verdicts[aria-busy="false"] strong'), ["Verified", "Failed"]);
    });

    test("the element checks its src or sample, as a report, a badge or a card", async (t) => {
      const page = await openHostPage(
        t,
        `<p>It is <handoff-check id="badge" view="badge" sample="missing-side"></handoff-check> today.</p>
         <handoff-check id="card" view="card" sample="altered-message"></handoff-check>
         <handoff-check id="report" src="${PAIR_URLS}"></handoff-check>`,
      );
      const verdicts = {};
      for (let resultCount = 0; resultCount < 3; resultCount++) {
        const { id, report, message } = await page.waitForResult();
        verdicts[id] = report?.verdict ?? message;
      }
      assert.deepEqual(verdicts, { badge: "incomplete", card: "failed", report: "verified" });
      const getHeight = (id) => page.evaluate((id) => document.getElementById(id).offsetHeight, id);
      assert.ok((await getHeight("badge")) <= 30);
      assert.ok((await getHeight("card")) <= 200);
      await page.click("button", "Show the full report");
      assert.equal((await page.waitForTexts(".hc-panel[data-panel=timeline]")).length, 1);
    });

    test("the worker cannot send a request on a host without a CSP", async (t) => {
      const recorder = await startRecordingServer(t);
      // This script replaces worker.js. It attempts the requests, and broadcasts the names of those that succeeded.
      const workerScript = `(${attemptRequests})("${recorder.url}")
        .then((names) => new BroadcastChannel("requests").postMessage(names)); postMessage({ type: "loaded" });`;
      const page = await openHostPage(t, "", {
        "/pkg/worker.js": { html: workerScript, headers: { "content-type": "text/javascript" } },
      });
      const successfulApis = await page.evaluate(async () => {
        const { promise, resolve } = Promise.withResolvers();
        window.channel = Object.assign(new BroadcastChannel("requests"), { onmessage: ({ data }) => resolve(data) });
        (await import(`${location.origin}/pkg/index.js`)).preload().catch(() => {});
        return promise;
      });
      assert.deepEqual([successfulApis, recorder.requestedUrls], [[], []]);
    });
  });
}
