// Interacting with a report: keys, links, export and print.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import {
  fillKeys,
  getExportEntry,
  openPanel,
  openSample,
  saveDownload,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { createTemporaryDirectory, SDK_PAIR_PATHS } from "../support/cases.mjs";

const openSite = useSite();

async function applyKeys(page, text, { isPinned = false } = {}) {
  await fillKeys(page, text);
  await page.getByLabel("Only these keys").setChecked(isPinned);
  await page.getByRole("button", { name: "Apply" }).click();
}

test("entered keys are compared when the pin checkbox is cleared, and pinned when it is set", async (t) => {
  const page = await openSite(t);
  const [firstKey, secondKey] = (await selectFiles(page, SDK_PAIR_PATHS)).report.keys.map(({ key }) => key);
  const checkWithKeys = async (text, options) => {
    await page.locator("[data-action=keys]").first().click();
    await applyKeys(page, text, options);
    return (await waitForResult(page)).report;
  };
  const comparedReport = await checkWithKeys(`Ada = ${firstKey}`);
  assert.deepEqual(
    [comparedReport.exit_code, comparedReport.pinned_keys, comparedReport.keys[0].given_name],
    [0, [], "Ada"],
  );
  assert.equal((await checkWithKeys(firstKey, { isPinned: true })).exit_code, 1);
  const pinnedReport = await checkWithKeys(`${firstKey}\n\n ${secondKey} \n`, { isPinned: true });
  assert.ok(pinnedReport.checks_passed.some(({ code }) => code === "signer_trusted"));
});

test("naming a key from the files does not make it expected", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, SDK_PAIR_PATHS);
  await openPanel(page, "keys");
  await page.locator("[data-action=name-key]").first().click();
  await page.getByLabel("Name for the key").fill("Ada");
  await page.keyboard.press("Enter");
  const { report } = await waitForResult(page);
  assert.equal(report.keys.find((key) => key.given_name === "Ada").expected, false);
});

test("an invalid key is rejected in the dialog, and the result is retained", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, SDK_PAIR_PATHS);
  await page.locator("[data-action=keys]").first().click();
  await applyKeys(page, "abc123");
  await page.getByRole("alert").getByText("has no Ed25519 public key").waitFor();
  await page.keyboard.press("Escape");
  assert.ok(await page.locator(".hc-verdict").isVisible());
});

test("a diagram arrow focuses its target without changing the URL", async (t) => {
  const page = await openSite(t);
  await openSample(page, "Altered message");
  const arrow = page.locator("#result svg a").first();
  await arrow.click();
  await page.locator(`${await arrow.getAttribute("href")}:focus`).waitFor();
  assert.equal(new URL(page.url()).hash, "");
});

test("a code links to its anchor in the manual", async (t) => {
  const page = await openSite(t);
  await openSample(page, "Altered message");
  await page.goto(await page.getByRole("link", { name: "pair_failed" }).first().getAttribute("href"));
  assert.match(await page.locator(":target").innerText(), /pair_failed/);
});

test("the report downloads as JSON and HTML, and its request can be copied", async (t) => {
  const page = await openSite(t, { permissions: ["clipboard-read", "clipboard-write"] });
  const { report } = await openSample(page, "Missing side");
  assert.deepEqual(
    JSON.parse(readFileSync(await saveDownload(page, await getExportEntry(page, "Download JSON")), "utf8")),
    report,
  );

  await (await getExportEntry(page, "Copy request")).click();
  await page.getByText("Copied.").waitFor();
  assert.ok((await page.evaluate(() => navigator.clipboard.readText())).includes(report.needs[0].from_key));

  await page.goto(`file://${await saveDownload(page, await getExportEntry(page, "Download HTML"))}`);
  const text = await page.locator("body").innerText();
  for (const expectedText of ["Sample", report.inputs[0].sha256, report.kernel_version])
    assert.ok(text.includes(expectedText), expectedText);
});

test("printing shows one complete report without controls", async (t) => {
  const page = await openSite(t);
  const { report } = await openSample(page, "Altered message");
  await page.evaluate(() => {
    window.print = () => window.resultEvents.push({ isPrinting: true });
  });
  for (const triggerPrint of [
    async () => (await getExportEntry(page, "Print")).click(),
    () => page.keyboard.press("Control+p"),
  ]) {
    await triggerPrint();
    assert.ok((await waitForResult(page)).isPrinting);
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator(".hc-verdict:visible").count(), 1);
    assert.equal(await page.locator("button:visible, .hc-report details:not([open]):visible").count(), 0);
    const text = await page.locator("body").innerText();
    for (const expectedText of ["Sample", ...report.inputs.map(({ sha256 }) => sha256)])
      assert.ok(text.includes(expectedText), expectedText);
    await page.emulateMedia({ media: "screen" });
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    assert.equal(await page.locator(".hc-verdict").count(), 1);
  }
});

test("beforeprint applies the print layout to a small report", async (t) => {
  const page = await openSite(t);
  await openSample(page, "Altered message");
  const countPrintViews = () => {
    dispatchEvent(new Event("beforeprint"));
    const count = document.querySelectorAll(".hc-print-view .hc-verdict").length;
    dispatchEvent(new Event("afterprint"));
    return count;
  };
  // The print layout is rendered asynchronously after the result is displayed.
  for (let attempt = 0; (await page.evaluate(countPrintViews)) !== 1; attempt++) {
    assert.ok(attempt < 500, "the print layout was not rendered");
    await page.waitForTimeout(50);
  }
  assert.equal(await page.locator(".hc-print-view").count(), 0);
});

test("printing over 1,000 entries from the browser's menu lists the packs and counts omitted files", async (t) => {
  const directory = createTemporaryDirectory();
  for (const path of SDK_PAIR_PATHS) cpSync(path, join(directory, basename(path)));
  for (let index = 0; index < 1100; index++) writeFileSync(join(directory, `${index}.txt`), `${index}`);
  const page = await openSite(t);
  await page.getByLabel("Choose a folder").setInputFiles(directory);
  const { report } = await waitForResult(page);
  assert.doesNotMatch(await page.locator("#result").innerText(), /Left out/);
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
  const printedText = await page.locator("#result").innerText();
  const printedInputs = report.inputs.filter(({ sha256 }) => printedText.includes(sha256));
  assert.equal(printedInputs.filter(({ taken_for }) => taken_for === "pack").length, 2);
  const omittedCount = report.inputs.length - printedInputs.length;
  assert.match(printedText, new RegExp(`Left out of this printout: ${omittedCount} more files`));
});
