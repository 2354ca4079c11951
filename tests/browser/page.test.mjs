// Adding and removing files on the page.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import {
  dropAndWait,
  dropPaths,
  expandInputs,
  getVerdictText,
  openSample,
  selectFiles,
  startServer,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { createTemporaryDirectory, getCasePaths, getSamplePaths, SDK_PAIR_PATHS } from "../support/cases.mjs";

const openSite = useSite();
const createUpload = (name, buffer) => ({ name, buffer, mimeType: "application/octet-stream" });

async function getRowTexts(page, sectionId) {
  await expandInputs(page);
  return page.locator(`#${sectionId} li:not(.empty)`).allInnerTexts();
}

test("dropping two zips checks them in a worker and focuses the verdict", async (t) => {
  const page = await openSite(t);
  await dropAndWait(page, getCasePaths("pair-second-message-lost"));
  assert.match(await getVerdictText(page), /^failed/i);
  assert.match(await page.locator("#result").innerText(), /could be the other side.*counterpart_ambiguous/s);
  assert.equal(page.workers().length, 1);
  assert.ok(await page.locator(".hc-verdict").evaluate((heading) => heading === document.activeElement));
});

test("files that are selected before the page's script has run are checked", async (t) => {
  const page = await openSite(t);
  const { promise: selection, resolve: finishSelection } = Promise.withResolvers();
  await page.route("**/page.js", (route) => selection.then(() => route.continue()));
  await page.reload({ waitUntil: "commit" });
  await page.locator("#not-started").waitFor({ state: "attached" });
  await page.locator("#files").setInputFiles(SDK_PAIR_PATHS);
  finishSelection();
  assert.equal((await waitForResult(page)).report.verdict, "verified");
});

test("adding and removing a pack repeats the check", async (t) => {
  const page = await openSite(t);
  assert.equal((await selectFiles(page, SDK_PAIR_PATHS[0])).report.verdict, "incomplete");
  assert.equal(await page.locator("#evidence .empty").count(), 1);
  assert.equal((await selectFiles(page, SDK_PAIR_PATHS[1])).report.verdict, "verified");
  for (const row of await getRowTexts(page, "evidence")) assert.match(row, /\.zip\s+Evidence pack · [\d.]+\skB/);
  await page.getByRole("button", { name: `Remove ${basename(SDK_PAIR_PATHS[1])}` }).click();
  assert.equal((await waitForResult(page)).report.verdict, "incomplete");
  await page.getByRole("button", { name: "Remove all" }).click();
  await page.locator("#evidence .empty").nth(1).waitFor();
  assert.equal(await page.locator("#result").innerText(), "");
});

test("files and directories with duplicate names remain separate entries", async (t) => {
  const page = await openSite(t);
  const duplicateNameUploads = SDK_PAIR_PATHS.map((path) => createUpload("pack.zip", readFileSync(path)));
  assert.equal((await selectFiles(page, duplicateNameUploads)).report.verdict, "verified");

  const directories = SDK_PAIR_PATHS.map((path) => {
    const directory = join(createTemporaryDirectory(), "sent");
    cpSync(path, join(directory, "deep/pack.zip"));
    return directory;
  });
  await page.reload();
  assert.equal((await dropAndWait(page, directories)).report.verdict, "verified");

  // Chromium renames duplicates within one drop, so only separate drops reach the page's own renaming.
  await page.reload();
  await dropAndWait(page, directories.slice(0, 1));
  const { report } = await dropAndWait(page, directories.slice(1));
  assert.equal(report.verdict, "verified");
  assert.match(report.inputs.map(({ name }) => name).join(), /^\(2\)\/sent\/deep\/pack.zip,sent\/deep\/pack.zip$/);
});

test("a selected directory is displayed as one row", async (t) => {
  const directory = join(createTemporaryDirectory(), "case");
  for (const path of SDK_PAIR_PATHS) cpSync(path, join(directory, basename(path)));
  const page = await openSite(t);
  await page.getByLabel("Choose a folder").setInputFiles(directory);
  assert.equal((await waitForResult(page)).report.verdict, "verified");
  assert.match((await getRowTexts(page, "evidence")).join("|"), /^case\s+Evidence pack · 2 files[^|]*$/);
  assert.equal(await page.locator("#evidence .empty").count(), 0);
});

test("an unreadable file shows its error and blocks the verdict until replaced", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, SDK_PAIR_PATHS[0]);
  const packBytes = readFileSync(SDK_PAIR_PATHS[1]);
  const refusal = await selectFiles(page, createUpload("other.zip", packBytes.subarray(0, 900)));
  assert.match(refusal.message, /other\.zip/);
  assert.match(await page.locator("#evidence .refused").innerText(), /other\.zip.*cut short/s);
  assert.equal((await getRowTexts(page, "evidence")).length, 2);
  assert.equal(await page.locator(".hc-verdict").count(), 0);
  assert.equal((await selectFiles(page, createUpload("other.zip", packBytes))).report.verdict, "verified");
});

test("each sample button shows its verdict and the Sample label", async (t) => {
  const page = await openSite(t);
  const expectedVerdicts = {
    "Honest hand-off": "verified",
    "Altered message": "failed",
    "Missing side": "incomplete",
    "Ambiguous counterpart": "failed",
    "Replay bundle": "STRUCTURALLY_VALID",
  };
  for (const [title, verdict] of Object.entries(expectedVerdicts)) {
    assert.equal((await openSample(page, title)).report.verdict, verdict, title);
    assert.equal(await page.locator(".hc-label").innerText(), "Sample");
  }
  const { report } = await selectFiles(page, SDK_PAIR_PATHS);
  assert.equal(report.inputs.length, 2, "the user's files replace the sample");
  assert.equal(await page.locator(".hc-label").count(), 0);
});

for (const title of ["Add the archive", "Replay bundle"]) {
  test(`${title}: adding the archive raises the ceiling, and removing it lowers it`, async (t) => {
    const page = await openSite(t);
    assert.equal((await openSample(page, title)).report.ceiling, "STRUCTURALLY_VALID");
    for (let iteration = 0; iteration < 2; iteration++) {
      await page.locator("[data-action=add-archive]").first().click();
      assert.equal((await waitForResult(page)).report.attained, "FULLY_REPLAYABLE");
      await expandInputs(page);
      await page.locator("#archive").getByRole("button", { name: "Remove" }).click();
      assert.equal((await waitForResult(page)).report.ceiling, "STRUCTURALLY_VALID");
    }
  });
}

test("the add-archive button opens a file chooser for the user's files", async (t) => {
  const isArchive = (path) => basename(path) === "receipts.zip";
  const paths = getSamplePaths("add-the-archive");
  const page = await openSite(t);
  await selectFiles(
    page,
    paths.filter((path) => !isArchive(path)),
  );
  const chooserPromise = page.waitForEvent("filechooser");
  await page.locator("[data-action=add-archive]").first().click();
  await (await chooserPromise).setFiles(paths.filter(isArchive));
  assert.equal((await waitForResult(page)).report.attained, "FULLY_REPLAYABLE");
});

test("a change clears the result synchronously, and only the last change is displayed", async (t) => {
  const page = await openSite(t);
  await openSample(page, "Honest hand-off");
  const verdictCounts = await page.evaluate(() =>
    ["missing-side", "honest-handoff", "altered-message"].map((name) => {
      document.querySelector(`[data-sample=${name}]`).click();
      return document.querySelectorAll(".hc-verdict").length;
    }),
  );
  assert.deepEqual(verdictCounts, [0, 0, 0]);
  assert.equal((await waitForResult(page)).report.verdict, "failed");
  assert.match(await getVerdictText(page), /^failed/i);
});

test("the page sends and stores no data, and does not download the lab", async (t) => {
  const requests = [];
  const page = await openSite(t, {
    beforeNavigation: (page) => page.context().on("request", (request) => requests.push(request)),
  });
  await openSample(page, "Altered message");
  await selectFiles(page, SDK_PAIR_PATHS);
  assert.ok(requests.some((request) => request.url().endsWith("verifier.wasm")));
  for (const request of requests.filter((request) => !request.url().startsWith("blob:"))) {
    assert.ok(request.url().startsWith(page.url()), request.url());
    assert.equal(request.method(), "GET");
    assert.doesNotMatch(request.url().slice(page.url().length), /^lab|\?/);
  }
  assert.deepEqual(await page.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
  assert.deepEqual(await page.evaluate(() => window.cspViolations), []);
});

test("the page's CSP blocks a cross-origin request", async (t) => {
  const otherServer = await startServer({ "/": { html: "reached" } }, { "access-control-allow-origin": "*" });
  const page = await openSite(t);
  const wasFetched = await page.evaluate((url) => fetch(url).then(Boolean, () => false), otherServer.url);
  assert.equal(wasFetched, false);
});

test("markup and bidi controls in a file name are rendered as text", async (t) => {
  const name = "<img src=x id=injected>\u202Egpj.zip";
  const page = await openSite(t);
  await selectFiles(page, [
    createUpload(name, readFileSync(SDK_PAIR_PATHS[0])),
    createUpload(`${name}.zip`, Buffer.alloc(0)),
  ]);
  assert.equal(await page.locator("#evidence bdi", { hasText: "<img src=x id=injected>" }).count(), 2);
  await page.locator(".refused button").click();
  await waitForResult(page);
  assert.match(await page.locator("#result").textContent(), /<img src=x id=injected>/);
  assert.doesNotMatch(await page.locator("main").textContent(), /\u202E/);
  assert.equal(await page.locator("#injected").count(), 0);
});

test("Check again includes the files that were still loading at Cancel", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, SDK_PAIR_PATHS[0]);
  // Clicks Cancel when the page first reads the new file's size, before it has added the file to its list.
  await page.evaluate(() => {
    const { get: getSize } = Object.getOwnPropertyDescriptor(Blob.prototype, "size");
    Object.defineProperty(File.prototype, "size", {
      configurable: true,
      get() {
        delete File.prototype.size;
        queueMicrotask(() => document.querySelector(".hc-progress button").click());
        return getSize.call(this);
      },
    });
  });
  assert.equal((await selectFiles(page, SDK_PAIR_PATHS[1])).code, "cancelled");
  assert.equal((await getRowTexts(page, "evidence")).length, 1);
  await page.getByRole("button", { name: "Check again" }).click();
  const { report } = await waitForResult(page);
  assert.deepEqual([report.verdict, report.inputs.length], ["verified", 2]);
});

for (const buttonName of ["Cancel", "Remove all"]) {
  test(`${buttonName} stops a directory listing and discards its files`, async (t) => {
    const directory = createTemporaryDirectory();
    for (const path of getSamplePaths("altered-message")) cpSync(path, join(directory, "nested", basename(path)));
    const page = await openSite(t);
    await selectFiles(page, SDK_PAIR_PATHS[0]);
    // Suspend `readEntries` until the test calls `resumeListing`.
    await page.evaluate(() => {
      const { promise, resolve } = Promise.withResolvers();
      Object.assign(window, { resumeListing: resolve, readCount: 0 });
      const getEntry = DataTransferItem.prototype.webkitGetAsEntry;
      DataTransferItem.prototype.webkitGetAsEntry = function () {
        const entry = getEntry.call(this);
        if (!entry.isDirectory) return entry;
        const readerPrototype = Object.getPrototypeOf(entry.createReader());
        const { readEntries } = readerPrototype;
        readerPrototype.readEntries = function (...callbacks) {
          window.readCount++;
          promise.then(() => readEntries.apply(this, callbacks));
        };
        return entry;
      };
    });
    await dropPaths(page, [directory]);
    await page.locator(".hc-progress").waitFor();
    await page.getByRole("button", { name: buttonName }).click();
    if (buttonName === "Cancel") assert.equal((await waitForResult(page)).code, "cancelled");

    const remainingPaths = SDK_PAIR_PATHS.slice(buttonName === "Cancel" ? 1 : 0);
    assert.equal((await dropAndWait(page, remainingPaths)).report.inputs.length, 2);
    await page.evaluate(() => window.resumeListing());
    const { report } = await selectFiles(page, createUpload("note.txt", Buffer.from("note")));
    assert.deepEqual([report.verdict, report.inputs.length], ["verified", 3]);
    assert.equal(await page.evaluate(() => window.readCount), 1);
  });
}
