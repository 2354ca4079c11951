// The page's frame and the result's workspace: size, navigation, the Export menu and focus.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  dropPaths,
  expandInputs,
  fillKeys,
  getExportEntry,
  openSample,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { getSamplePaths, SDK_PAIR_PATHS } from "../support/cases.mjs";

const openSite = useSite();
const LAPTOP = { viewport: { width: 1366, height: 768 } };
const PHONE = { viewport: { width: 360, height: 740 } };
const EMPTY_ZIP = { name: "empty.zip", mimeType: "application/zip", buffer: Buffer.alloc(0) };

async function getEdges(page, selector) {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  return { left: x, right: x + width, top: y, bottom: y + height };
}

const isFocused = (page, selector) => page.evaluate((query) => document.activeElement.matches(query), selector);

test("the verdict bar and the summary of each sample fit 1366×768", async (t) => {
  const page = await openSite(t, LAPTOP);
  for (const title of await page.locator("[data-sample]").allInnerTexts()) {
    await openSample(page, title);
    const [bar, summary] = [await getEdges(page, ".hc-bar"), await getEdges(page, ".hc-summary")];
    assert.ok(bar.top >= 0 && bar.bottom <= summary.top + 1 && summary.bottom <= 769, `${title}: ${summary.bottom}`);
  }
});

test("the page of a clean two-message report is at most 1,600 px long", async (t) => {
  const page = await openSite(t, LAPTOP);
  const { report } = await selectFiles(page, getSamplePaths("honest-handoff"));
  assert.deepEqual([report.passed, report.messages.length], [true, 2]);
  const pageHeight = await page.evaluate(() => document.documentElement.scrollHeight);
  assert.ok(pageHeight <= 1600, `${pageHeight} px`);
});

for (const options of [LAPTOP, PHONE]) {
  test(`at ${options.viewport.width} px, a navigation entry opens its panel below the sticky bar`, async (t) => {
    const page = await openSite(t, options);
    await openSample(page, "Altered message");
    const entry = page.locator(".hc-nav a[href='#hc-checks']");
    await entry.click();
    await page.locator("[data-panel=checks][open] > summary:focus").waitFor();
    const [bar, heading] = [await getEdges(page, ".hc-bar"), await getEdges(page, "#hc-checks")];
    assert.ok(Math.abs(bar.top) < 1 && heading.top >= bar.bottom - 1, JSON.stringify([bar, heading]));
    assert.equal(await entry.getAttribute("aria-current"), "location");
  });
}

test("on a phone, the failed navigation entries are in view without scrolling", async (t) => {
  const page = await openSite(t, PHONE);
  await openSample(page, "Altered message");
  for (const id of ["messages", "findings", "checks"]) {
    const { left, right } = await getEdges(page, `.hc-nav a[href='#hc-${id}'] .hc-failed`);
    assert.ok(left >= 0 && right <= 360, id);
  }
});

test("on a phone, the graph's table replaces its drawing and caption", async (t) => {
  const page = await openSite(t, PHONE);
  await openSample(page, "Replay bundle");
  assert.ok(await page.locator(".hc-nodes").isVisible());
  assert.doesNotMatch(await page.locator("#result").innerText(), /Lines join/);
});

test("the Export menu closes on Escape and when it loses the focus", async (t) => {
  const page = await openSite(t);
  await openSample(page, "Honest hand-off");
  await (await getExportEntry(page, "Print")).locator("..").focus();
  await page.keyboard.press("Escape");
  assert.ok(await isFocused(page, ".hc-menu-button[aria-expanded=false]"));
  await page.keyboard.press("Enter");
  assert.ok(await page.locator(".hc-menu").isVisible());
  await page.locator(".hc-headline").click({ position: { x: 1, y: 1 } });
  assert.ok(await page.locator(".hc-menu").isHidden());
});

test("Copy request is available on a failed report with no needs", async (t) => {
  const page = await openSite(t, { permissions: ["clipboard-read", "clipboard-write"] });
  const { keys } = (await selectFiles(page, getSamplePaths("altered-message"))).report;
  await page.getByRole("button", { name: "Keys", exact: true }).click();
  await fillKeys(page, keys.map(({ key }) => key).join("\n"));
  await page.getByRole("button", { name: "Apply" }).click();
  assert.deepEqual((await waitForResult(page)).report.needs, []);
  assert.ok(await page.getByRole("button", { name: "Keys: 2 pinned" }).isVisible());
  await (await getExportEntry(page, "Copy request")).click();
  await page.getByText("Copied.").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /82000/);
});

test("the inputs collapse to one line that names the missing pack, and open again", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, SDK_PAIR_PATHS[0]);
  assert.ok(await page.locator("#slots").isHidden());
  assert.match(await page.locator("#inputs").innerText(), /^1 file .*\.zip\s+Add the other pack/);
  await expandInputs(page);
  assert.ok(await page.getByRole("button", { name: "The other agent’s pack" }).isVisible());
});

test("pasted JSON is checked as a file, and other text is ignored", async (t) => {
  const page = await openSite(t, { permissions: ["clipboard-read", "clipboard-write"] });
  for (const text of ["not JSON", readFileSync(getSamplePaths("h33-case")[0], "utf8")]) {
    await page.evaluate((clipboardText) => navigator.clipboard.writeText(clipboardText), text);
    await page.keyboard.press("ControlOrMeta+v");
  }
  const { report } = await waitForResult(page);
  assert.deepEqual([report.kind, report.inputs.map(({ name }) => name)], ["h33_case_bundle", ["pasted.json"]]);
  assert.equal(await page.locator("#archive li").count(), 0);
});

test("the manual and the playground leave the loaded files in place", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, SDK_PAIR_PATHS);
  const popupPromise = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Manual" }).click();
  await (await popupPromise).waitForURL(/manual\/$/);
  await page.getByRole("link", { name: "Playground" }).click();
  await page.locator("#result").waitFor({ state: "hidden" });
  await page.goBack();
  assert.match(await page.locator("#result .hc-verdict:visible").innerText(), /^Verified/);
});

test("a drop leaves the keys dialog open with its text, and closing it focuses the verdict", async (t) => {
  const page = await openSite(t);
  await selectFiles(page, SDK_PAIR_PATHS[0]);
  await page.getByRole("button", { name: "Keys", exact: true }).click();
  await page.locator("dialog textarea").fill("Assessor=3f9a");
  await dropPaths(page, [SDK_PAIR_PATHS[1]]);
  assert.equal((await waitForResult(page)).report.verdict, "verified");
  assert.equal(await page.locator("dialog[open] textarea").inputValue(), "Assessor=3f9a");
  await page.keyboard.press("Escape");
  await page.locator(".hc-verdict:focus").waitFor();
});

test("the focus never drops to the body", async (t) => {
  const page = await openSite(t);
  const assertFocusAfter = async (description, performAction) => {
    await performAction();
    assert.ok(!(await isFocused(page, "body")), description);
  };
  const clickAndWait = (locator) => async () => {
    await locator.click();
    await waitForResult(page);
  };
  await assertFocusAfter("a sample", () => openSample(page, "Add the archive"));
  await assertFocusAfter("adding the archive", clickAndWait(page.locator("[data-action=add-archive]")));
  await assertFocusAfter("a result", () => selectFiles(page, SDK_PAIR_PATHS));
  await assertFocusAfter("a bad file beside a result", () => selectFiles(page, EMPTY_ZIP));
  await assertFocusAfter("removing it", clickAndWait(page.locator(".refused .remove")));
  await assertFocusAfter("removing all files", async () => {
    await page.getByRole("button", { name: "Remove all" }).click();
    await page.locator("[data-inputs=empty]").waitFor();
  });
});

test("Check again keeps the focus, whether the check fails again or succeeds", async (t) => {
  const page = await openSite(t, {
    beforeNavigation: (page) => page.route("**/verifier.wasm", (route) => route.abort()),
  });
  assert.equal((await selectFiles(page, SDK_PAIR_PATHS)).code, "could_not_load");
  await page.getByRole("button", { name: "Check again" }).click();
  assert.equal((await waitForResult(page)).code, "could_not_load");
  assert.ok(await isFocused(page, ".hc-failure"));
  await page.unrouteAll();
  await page.getByRole("button", { name: "Check again" }).click();
  assert.equal((await waitForResult(page)).report.verdict, "verified");
  assert.ok(await isFocused(page, ".hc-verdict"));
});
