// The Compare panel, the note, the letter and redacted exports.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createExport } from "handoff-check";
import {
  findAxeViolations,
  getExportEntry,
  openPanel,
  saveDownload,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { createTemporaryDirectory, getCasePaths, listPaths, readFiles, repositoryRoot } from "../support/cases.mjs";

const openSite = useSite();
const FIXTURE_DIRECTORY = join(repositoryRoot, "tests/fixtures/0.1.0");
const PACK_PATHS = listPaths(join(FIXTURE_DIRECTORY, "altered-message"));
const SAVED_HTML_PATH = join(FIXTURE_DIRECTORY, "report.html");
const CONTENT_PATTERN = /\b82000\b|amount|water damage/;

async function chooseFiles(page, buttonName, paths) {
  const button = page.getByRole("button", { name: buttonName, exact: true });
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button.click()]);
  await chooser.setFiles(paths);
}

test("another delivery is compared in each role, and a refusal keeps the report", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, PACK_PATHS.slice(0, 1));
  const panel = await openPanel(page, "compare");
  await chooseFiles(page, "Choose files", PACK_PATHS.slice(1));
  await panel.getByText("Removed (3)").waitFor();
  await panel.getByRole("combobox").selectOption("earlier");
  await panel.getByText("Removed (2)").waitFor();
  await panel.getByRole("combobox").selectOption("supplement");
  await panel.getByText("The new delivery adds 2 records.").waitFor();
  assert.deepEqual(await findAxeViolations(page), []);

  const downloadComparison = async () =>
    readFileSync(await saveDownload(page, panel.getByRole("button", { name: "Download the comparison" })), "utf8");
  assert.match(await downloadComparison(), CONTENT_PATTERN);
  await panel.getByRole("checkbox").check();
  assert.doesNotMatch(await downloadComparison(), CONTENT_PATTERN);

  await chooseFiles(page, "Choose files", { name: "empty.zip", mimeType: "application/zip", buffer: Buffer.of() });
  await panel.getByRole("alert").getByText("In the new delivery: empty.zip is empty").waitFor();
  assert.equal(await page.locator(".hc-verdict:visible").count(), 1);
});

test("a saved report alone lists its files, and is a baseline only through its own control", async (t) => {
  const page = await openSite(t);
  const { code } = await selectFiles(page, [SAVED_HTML_PATH]);
  assert.equal(code, "saved_report");
  assert.match(await page.locator(".hc-failure").innerText(), /assessor\.zip.*reviewer\.zip/s);
  assert.equal(await page.locator(".hc-verdict:visible").count(), 0);

  assert.equal((await selectFiles(page, PACK_PATHS)).report.baseline, null);
  const panel = await openPanel(page, "compare");
  await chooseFiles(page, "Choose a saved report", PACK_PATHS[0]);
  await panel.getByRole("alert").getByText("is not a complete report").waitFor();
  await chooseFiles(page, "Choose a saved report", SAVED_HTML_PATH);
  const { baseline } = (await waitForResult(page)).report;
  assert.deepEqual([baseline.same_inputs, baseline.same_result], [true, true]);
  await page.locator(".hc-summary").getByText("Same files and same result").waitFor();
});

test("every entry of the Export menu leaves content out when asked", async (t) => {
  const page = await openSite(t);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await selectFiles(page, PACK_PATHS);
  const readDownload = async (control) => readFileSync(await saveDownload(page, control), "utf8");
  const readFromDialog = (name) => readDownload(page.getByRole("dialog").getByRole("button", { name }));
  const clickEntry = async (entry, readResult) => entry.click().then(readResult);
  const readPrintView = async () => {
    const text = await page.locator(".hc-print-view").textContent();
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    return text;
  };
  const readClipboard = async () => {
    await page.waitForFunction(async () => (await navigator.clipboard.readText()) !== "");
    await page.getByText("Copied.").waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const readers = {
    Print: (entry) => clickEntry(entry, readPrintView),
    "Copy request": (entry) => clickEntry(entry, readClipboard),
    "Note for the file": (entry) => clickEntry(entry, () => readFromDialog("Download the note")),
    "Request letter": (entry) => clickEntry(entry, () => readFromDialog("Download for print")),
  };
  await page.evaluate(() => Object.assign(window, { print() {} }));
  const labels = await page.locator(".hc-menu button > span").allTextContents();
  assert.ok(labels.length >= 6, String(labels));
  for (const isRedacted of [false, true]) {
    await getExportEntry(page, "Print");
    await page.locator(".hc-menu").getByRole("checkbox").setChecked(isRedacted);
    await page.keyboard.press("Escape");
    for (const label of labels) {
      const text = await (readers[label] ?? readDownload)(await getExportEntry(page, label));
      assert.equal(CONTENT_PATTERN.test(text), !isRedacted, `${label}, redacted: ${isRedacted}`);
    }
  }
});

test("the browser's own Print command leaves content out when asked", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, PACK_PATHS);
  await page.evaluate(() => {
    window.print = () => window.resultEvents.push({ text: document.querySelector(".hc-print-view").textContent });
  });
  await getExportEntry(page, "Print");
  await page.emulateMedia({ media: "print" });
  // One task changes the checkbox and prints, so the worker cannot render a layout in between.
  const printFromMenu = (isRedacted) =>
    page.locator(".hc-redaction input").evaluate((checkbox, isChecked) => {
      if (checkbox.checked !== isChecked) checkbox.click();
      dispatchEvent(new Event("beforeprint"));
      const view = document.querySelector(".hc-report-view");
      // biome-ignore lint/performance/useDomNodeTextContent: only rendered text is printed.
      const text = view.innerText + getComputedStyle(view, "::before").content;
      dispatchEvent(new Event("afterprint"));
      return text;
    }, isRedacted);
  assert.match(await printFromMenu(false), CONTENT_PATTERN);
  const noticeText = await printFromMenu(true);
  assert.doesNotMatch(noticeText, CONTENT_PATTERN);
  assert.match(noticeText, /Use its Export menu/);

  await page.keyboard.press("Control+p");
  const { text } = await waitForResult(page);
  assert.match(text, /What this does not prove/);
  assert.doesNotMatch(text, CONTENT_PATTERN);
});

test("the redaction checkbox applies to a later report and to its cases", async (t) => {
  const page = await openSite(t);
  const [firstPath, ...otherPaths] = getCasePaths("pair-two-cases-at-once");
  await selectFiles(page, firstPath);
  await getExportEntry(page, "Print");
  await page.locator(".hc-menu").getByRole("checkbox").check();
  await selectFiles(page, otherPaths);
  const assertRedacted = async () => {
    const entry = await getExportEntry(page, "Download JSON");
    assert.ok(await page.locator(".hc-menu").getByRole("checkbox").isChecked());
    assert.equal(JSON.parse(readFileSync(await saveDownload(page, entry), "utf8")).redacted, true);
  };
  await assertRedacted();
  await page.locator("[data-case-index]").first().click();
  await page.locator(".hc-bar .hc-label").waitFor();
  await assertRedacted();
});

test("the note's dialog keeps its fields after an error, and names the file for the case", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, PACK_PATHS);
  await (await getExportEntry(page, "Note for the file")).click();
  const button = page.getByRole("button", { name: "Download the note" });
  await page.getByLabel("Reference").fill("REF-7");
  await page.getByLabel("Remark").fill("x".repeat(501));
  await button.click();
  await page.getByText("The remark has 501 characters").waitFor();
  assert.deepEqual(await findAxeViolations(page), []);
  await page.getByLabel("Remark").fill("Seen.");
  const path = await saveDownload(page, button);
  assert.equal(basename(path), "handoff-note-sample-claim-20417.html");
  assert.match(readFileSync(path, "utf8"), /REF-7.*Seen\./s);
});

test("a note with every field at its limit prints on one page", async (t) => {
  const caseNames = ["pair-two-cases-at-once", "tamper-record-dropped", "tamper-leaf-count", "stamp-root-changed"];
  const paths = caseNames.flatMap((name) => listPaths(join(repositoryRoot, "tests/cases", name)));
  const files = readFiles(paths.filter((path) => path.endsWith(".zip")));
  const longNamedFiles = files.map(({ bytes }, index) => ({ name: `${"Long name ".repeat(20)}${index}.zip`, bytes }));
  const [reference, examiner, remark] = [80, 80, 500].map((length) => "W".repeat(length));
  const options = { reference, examiner, remark, baseline: readFiles([SAVED_HTML_PATH])[0], keys: ["ab".repeat(32)] };
  const page = await openSite(t);
  for (const [format, singleCase] of [
    ["note", false],
    ["note", true],
    ["letter-html", false],
  ]) {
    const path = join(createTemporaryDirectory(), "export.html");
    writeFileSync(path, await (await createExport(longNamedFiles, { ...options, format, singleCase })).text());
    await page.goto(pathToFileURL(path).href);
    assert.deepEqual(await findAxeViolations(page), []);
    for (const paperFormat of format === "note" ? ["A4", "Letter"] : []) {
      const pdf = (await page.pdf({ format: paperFormat })).toString("latin1");
      assert.equal(pdf.match(/\/Type \/Page\b/g).length, 1, `${paperFormat}, singleCase: ${singleCase}`);
    }
  }
});
