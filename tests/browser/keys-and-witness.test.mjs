// The page's controls for key files and witness files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  findAxeViolations,
  getVerdictText,
  openPanel,
  saveDownload,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { SDK_PAIR_PATHS } from "../support/cases.mjs";
import { OTHER_STAMP_BYTES, STAMP_BYTES, STAMP_TRACE_PATHS, WITNESS_ID } from "../support/witness.mjs";

const openSite = useSite();

async function chooseFile(page, buttonName, name, content) {
  const button = page.getByRole("button", { name: buttonName });
  const [fileChooser] = await Promise.all([page.waitForEvent("filechooser"), button.click()]);
  await fileChooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
}

test("the keys dialog reads a letter and a file, lists the keys, saves them and pins them", async (t) => {
  const page = await openSite(t);
  const [firstKey, secondKey] = (await selectFiles(page, SDK_PAIR_PATHS)).report.keys.map(({ key }) => key);
  await page.locator("[data-action=keys]").first().click();
  await page.getByLabel("Keys you got elsewhere").fill(`Dear examiner,\nThe key of our assessor is ${firstKey}.`);
  await page.getByText("1 key was read").waitFor();

  await chooseFile(page, "Open a key file", "key.pem", "-----BEGIN PRIVATE KEY-----\nSECRETMARKER");
  await page.getByRole("alert").getByText("key.pem, line 1, has a private key").waitFor();
  assert.doesNotMatch(await page.getByLabel("Keys you got elsewhere").inputValue(), /SECRETMARKER/);

  await chooseFile(page, "Open a key file", "keys.csv", `Name;Key\n<b>Pricer</b>;${secondKey}`);
  await page.getByText("2 keys were read").waitFor();
  assert.deepEqual(await page.locator(".hc-key-preview bdi").allInnerTexts(), ["assessor", "<b>Pricer</b>"]);
  assert.deepEqual(await findAxeViolations(page), []);

  const expectedKeys = [`assessor=${firstKey}`, `<b>Pricer</b>=${secondKey}`];
  const savedPath = await saveDownload(page, page.getByRole("button", { name: "Save the list" }));
  assert.equal(readFileSync(savedPath, "utf8"), `${expectedKeys.join("\n")}\n`);
  await page.getByRole("button", { name: "Apply" }).click();
  const { report } = await waitForResult(page);
  assert.deepEqual([report.passed, report.pinned_keys], [true, expectedKeys]);
});

test("witness files are compared without any request to another origin", async (t) => {
  const page = await openSite(t);
  const requestUrls = [];
  page.on("request", (request) => requestUrls.push(request.url()));
  await selectFiles(page, STAMP_TRACE_PATHS);
  const link = (await openPanel(page, "keys")).getByRole("link", { name: "Open at arweave.net" });
  assert.equal(await link.getAttribute("href"), `https://arweave.net/raw/${WITNESS_ID}`);

  for (const [content, expectedStatus, expectedTitle] of [
    ["Not Found", "not_checked", /^Witness not confirmed/],
    [OTHER_STAMP_BYTES, "differs", /^Witness differs/],
    [STAMP_BYTES, "confirmed", /^Verified/],
  ]) {
    await openPanel(page, "keys");
    await chooseFile(page, "Add witness files", WITNESS_ID, content);
    assert.equal((await waitForResult(page)).report.witnesses[0].status, expectedStatus);
    assert.match(await getVerdictText(page), expectedTitle);
  }
  await openPanel(page, "keys");
  assert.deepEqual(await findAxeViolations(page), []);
  await page.getByRole("button", { name: "Remove witness files" }).click();
  assert.equal((await waitForResult(page)).report.witness_lookup, null);
  assert.deepEqual(
    new Set(requestUrls.map((url) => new URL(url).origin)).difference(new Set([new URL(page.url()).origin])),
    new Set(),
  );
});
