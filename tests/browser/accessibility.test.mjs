import assert from "node:assert/strict";
import { test } from "node:test";
import {
  expandInputs,
  findAxeViolations,
  getExportEntry,
  openPanel,
  openSample,
  saveDownload,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { SDK_PAIR_PATHS } from "../support/cases.mjs";

const openSite = useSite();
const SAMPLE_TITLES = [
  "Honest hand-off",
  "Altered message",
  "Ambiguous counterpart",
  "Add the archive",
  "Replay bundle",
];

/** Calls `inspectState` on the initial page, each kind of result, the Export menu, the keys dialog and a refusal. */
async function visitPageStates(page, inspectState) {
  await inspectState("initial page");
  for (const title of SAMPLE_TITLES) {
    await openSample(page, title);
    await inspectState(title);
  }
  await selectFiles(page, SDK_PAIR_PATHS);
  for (const panel of await page.locator(".hc-panel").all())
    await openPanel(page, await panel.getAttribute("data-panel"));
  await expandInputs(page);
  await inspectState("every panel and the inputs open");
  await getExportEntry(page, "Print");
  await inspectState("Export menu");
  await page.keyboard.press("Escape");
  await page.locator("[data-action=name-key]").first().click();
  await inspectState("keys dialog");
  await page.keyboard.press("Escape");
  await selectFiles(page, { name: `${"long".repeat(30)}.zip`, mimeType: "application/zip", buffer: Buffer.alloc(0) });
  await inspectState("refusal");
}

for (const colorScheme of ["light", "dark"]) {
  test(`the page has no axe-core violations in ${colorScheme} mode`, async (t) => {
    const page = await openSite(t, { colorScheme });
    await visitPageStates(page, async (state) => assert.deepEqual(await findAxeViolations(page), [], state));
  });
}

test("the page has no horizontal overflow at 320 px", async (t) => {
  const page = await openSite(t, { viewport: { width: 320, height: 640 } });
  const getScrollWidth = () => page.evaluate(() => document.documentElement.scrollWidth);
  await visitPageStates(page, async (state) => assert.equal(await getScrollWidth(), 320, state));
});

test("the saved report has no axe-core violations", async (t) => {
  const page = await openSite(t, { bypassCSP: true });
  await openSample(page, "Altered message");
  await page.goto(`file://${await saveDownload(page, await getExportEntry(page, "Download HTML"))}`);
  assert.deepEqual(await findAxeViolations(page), []);
});

test("a finding is reachable by keyboard from the initial page", async (t) => {
  const page = await openSite(t);
  const isFocused = (selector) =>
    page.evaluate((expectedSelector) => document.activeElement.matches(expectedSelector), selector);
  const pressTabUntil = async (selector) => {
    for (let pressCount = 0; !(await isFocused(selector)); pressCount++) {
      assert.ok(pressCount < 40, `Tab does not reach ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await pressTabUntil("#files");
  await pressTabUntil("[data-sample=altered-message]");
  await page.keyboard.press("Enter");
  await waitForResult(page);
  assert.ok(await isFocused(".hc-verdict"));
  await pressTabUntil("a[href^='#hc-finding']");
  await page.keyboard.press("Enter");
  await page.locator("#hc-findings:focus").waitFor();
  await page.keyboard.press("Tab");
  assert.match(await page.locator(".hc-card:focus-within").innerText(), /pair_failed/);
});
