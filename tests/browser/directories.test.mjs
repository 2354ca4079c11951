// Dropped directories, on the site and in offline.html opened from disk.
import assert from "node:assert/strict";
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  dropAndWait,
  expandInputs,
  findAxeViolations,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { createTemporaryDirectory, repositoryRoot, SDK_PAIR_PATHS } from "../support/cases.mjs";

const openSite = useSite();
const listInputNames = ({ report }) => report.inputs.map(({ name }) => name);

async function openOfflineFile(t) {
  const page = await openSite(t);
  await page.goto(pathToFileURL(join(repositoryRoot, "www/dist/offline.html")).href);
  return page;
}

/** Creates the directory `name`. It contains a copy of `packPath`, if given, as `deep/pack.zip`. */
function createDirectory(name, packPath) {
  const directory = join(createTemporaryDirectory(), name);
  mkdirSync(directory);
  if (packPath) cpSync(packPath, join(directory, "deep/pack.zip"));
  return directory;
}

/** Runs in the page. Makes both listing APIs fail for a directory named `deep`, while `window.isLocked` is set. */
function lockNestedDirectory() {
  window.isLocked = true;
  const failIfLocked = (prototype, methodName) => {
    const method = prototype[methodName];
    prototype[methodName] = function () {
      if (window.isLocked && this.name === "deep") throw new DOMException("simulated error", "NotReadableError");
      return method.call(this);
    };
  };
  failIfLocked(FileSystemDirectoryHandle.prototype, "values");
  // Chromium does not expose the interface of a directory entry.
  const patchEntries = ({ dataTransfer }) => {
    const entry = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).find((entry) => entry.isDirectory);
    failIfLocked(Object.getPrototypeOf(entry), "createReader");
  };
  addEventListener("drop", patchEntries, { capture: true, once: true });
}

for (const [pageName, openPage] of Object.entries({ "the site": openSite, "offline.html": openOfflineFile })) {
  describe(pageName, () => {
    test("a directory and a zip dropped together are both checked", async (t) => {
      const paths = [createDirectory("100% sent", SDK_PAIR_PATHS[0]), SDK_PAIR_PATHS[1]];
      const result = await dropAndWait(await openPage(t), paths);
      assert.equal(result.report?.verdict, "verified", result.message);
      assert.ok(listInputNames(result).includes("100% sent/deep/pack.zip"));
    });

    test("a directory that cannot be listed blocks the verdict until it is removed or replaced", async (t) => {
      const page = await openPage(t);
      const directory = createDirectory("locked", SDK_PAIR_PATHS[0]);
      await selectFiles(page, SDK_PAIR_PATHS[0]);
      await page.evaluate(lockNestedDirectory);
      const { code, message } = await dropAndWait(page, [directory, SDK_PAIR_PATHS[1]]);
      assert.equal(code, "read_failed");
      assert.match(message, /could not list the folder locked\..*add it as a zip/);
      assert.match(await page.locator(".refused").innerText(), /^locked\s+Cannot be read/);

      await page.getByRole("button", { name: "Remove locked" }).click();
      const { report } = await waitForResult(page);
      assert.deepEqual([report.verdict, report.inputs.length], ["verified", 2]);

      assert.equal((await dropAndWait(page, [directory])).code, "read_failed");
      await page.evaluate(() => Object.assign(window, { isLocked: false }).isLocked);
      assert.ok(listInputNames(await dropAndWait(page, [directory])).includes("locked/deep/pack.zip"));
    });

    test("an empty directory beside a case is named until it is removed", async (t) => {
      const page = await openPage(t);
      const { report } = await dropAndWait(page, [...SDK_PAIR_PATHS, createDirectory("<b>logs")]);
      assert.equal(report.verdict, "verified");
      const notice = page.locator("#empty-directories");
      assert.match(await notice.innerText(), /^The folder <b>logs is empty\./);
      assert.ok((await notice.boundingBox()).y >= 0, "the notice is in the viewport");
      assert.deepEqual(await findAxeViolations(page), []);

      await expandInputs(page);
      assert.match(await page.locator("#others").innerText(), /^<b>logs\s+Empty folder/);
      await page.getByRole("button", { name: "Remove <b>logs" }).click();
      await waitForResult(page);
      assert.equal(await notice.innerText(), "");
    });

    test("empty directories alone are named, and a directory of the same name replaces one", async (t) => {
      const page = await openPage(t);
      const notice = page.locator("#empty-directories");
      assert.equal((await dropAndWait(page, [createDirectory("sent"), createDirectory("logs")])).code, "no_evidence");
      assert.match(await notice.innerText(), /^2 folders are empty: sent, logs\./);
      const result = await dropAndWait(page, [createDirectory("sent", SDK_PAIR_PATHS[0])]);
      assert.deepEqual(listInputNames(result), ["sent/deep/pack.zip"]);
      assert.match(await notice.innerText(), /^The folder logs is empty\./);
    });
  });
}
