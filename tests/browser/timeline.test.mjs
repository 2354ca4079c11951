import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import {
  findAxeViolations,
  getExportEntry,
  openPanel,
  saveDownload,
  selectFiles,
  useSite,
} from "../support/browser.mjs";
import { commandPath, createTemporaryDirectory, getSamplePaths, repositoryRoot } from "../support/cases.mjs";

const openSite = useSite();
const RUN_PATHS = getSamplePaths("ran-after-refusal");

async function openTimeline(t, paths, pageOptions) {
  const page = await openSite(t, pageOptions);
  await selectFiles(page, paths);
  const panel = await openPanel(page, "timeline");
  return { page, panel };
}

test("a row opens to its content, and a verified file is saved under its name", async (t) => {
  const { page, panel } = await openTimeline(t, RUN_PATHS);
  await panel.getByRole("button", { name: /^Tool call reserve-funds/ }).click();
  await panel.locator(".hc-row-details").getByRole("row", { name: "reserved 8200" }).waitFor();
  const fileToggle = page.getByRole("button", { name: /^File / });
  const fileRow = panel.getByRole("row").filter({ has: fileToggle });
  await fileRow.locator(fileToggle).click();
  // The row of the tool call has a save button too, which is the only one until this row's details load.
  const saveButton = fileRow.locator("[data-file-name]").first();
  const savedPath = await saveDownload(page, saveButton);
  assert.equal(basename(savedPath), await saveButton.getAttribute("data-file-name"));
  const jsonl = execFileSync(commandPath, ["records", "--format=jsonl", "--search=agent.file", ...RUN_PATHS]);
  assert.equal(readFileSync(savedPath, "utf8"), JSON.parse(jsonl).content.text);
});

test("a search filters the rows and the CSV, and the Export menu has every record and case", async (t) => {
  const { page, panel } = await openTimeline(t, RUN_PATHS);
  const runCsvCommand = (...options) =>
    execFileSync(commandPath, ["records", "--format=csv", ...options, ...RUN_PATHS]);
  const readDownload = async (control) => readFileSync(await saveDownload(page, control));
  await panel.getByRole("searchbox").fill("RESERVED");
  await panel.getByText(/^1 of \d+ records matches\.$/).waitFor();
  assert.deepEqual(await panel.locator("mark").allInnerTexts(), ["reserved"]);
  assert.deepEqual(await readDownload(panel.getByText("Download as CSV")), runCsvCommand("--search=reserved"));
  assert.deepEqual(await readDownload(await getExportEntry(page, "Records as CSV")), runCsvCommand());
  assert.match(String(await readDownload(await getExportEntry(page, "Cases as CSV"))), /case_id,status,.*\r\n.+\r\n$/);
});

test("the timeline's CSV follows the Export menu's redaction checkbox", async (t) => {
  const { page, panel } = await openTimeline(t, RUN_PATHS);
  await getExportEntry(page, "Records as CSV");
  await page.locator(".hc-menu").getByRole("checkbox").check();
  await page.keyboard.press("Escape");
  const savedPath = await saveDownload(page, panel.getByText("Download as CSV"));
  assert.match(savedPath, /handoff-records-.+-redacted\.csv$/);
  const expectedCsv = execFileSync(commandPath, ["records", "--format=csv", "--redact", ...RUN_PATHS]);
  assert.deepEqual(readFileSync(savedPath), expectedCsv);
});

test("a fold expands and keeps the focus", async (t) => {
  const { panel } = await openTimeline(t, getSamplePaths("routine-marks"));
  const rowCount = Number(await panel.getByRole("table").getAttribute("aria-rowcount"));
  await panel.locator("[data-timeline-fold]").press("Enter");
  await panel.locator(`[aria-rowcount="${rowCount + 1}"]`).waitFor();
  assert.equal(await panel.locator(":focus").getAttribute("aria-expanded"), "true");
});

test("a long timeline mounts only the visible rows and the focused row", async (t) => {
  const bundle = JSON.parse(readFileSync(join(repositoryRoot, "src/lab/replay/graph.json"), "utf8"));
  const createNode = (_, index) => ({
    ...bundle.nodes[0],
    canonical_hash: index.toString(16).padStart(64, "0"),
    parents: [],
  });
  const path = join(createTemporaryDirectory(), "graph.json");
  writeFileSync(path, JSON.stringify({ ...bundle, nodes: Array.from({ length: 2000 }, createNode) }));
  const { panel } = await openTimeline(t, [path]);
  await panel.locator(".hc-row-toggle").first().focus();
  await panel.locator(".hc-timeline-scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await panel.locator('[aria-rowindex="2001"]').waitFor({ state: "attached" });
  assert.ok((await panel.getByRole("row").count()) < 60);
  assert.equal(await panel.locator('[aria-rowindex="2"] :focus').count(), 1);
});

for (const [colorScheme, width] of [
  ["light", 1366],
  ["dark", 320],
]) {
  test(`an open timeline has no axe-core violations or overflow at ${width} px in ${colorScheme} mode`, async (t) => {
    const { page, panel } = await openTimeline(t, RUN_PATHS, { colorScheme, viewport: { width, height: 768 } });
    await panel.locator(".hc-row-toggle").first().click();
    await panel.locator(".hc-fields").first().waitFor();
    assert.deepEqual(await findAxeViolations(page), []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  });
}
