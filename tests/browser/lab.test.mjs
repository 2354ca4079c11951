// The playground on the built page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { sampleNames } from "../../pkg/dist/samples.js";
import {
  fillKeys,
  findAxeViolations,
  openSample,
  saveDownload,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { repositoryRoot } from "../support/cases.mjs";

const openSite = useSite();
const SWITCH_CASES = JSON.parse(readFileSync(new URL("../lab/switches.json", import.meta.url), "utf8"));
const OTHER_KEY = "ab".repeat(32);

const getSwitch = (page, id) => page.locator(`.lab .hc-switches input[value="${id}"]`);
const getEditor = (page) => page.locator(".lab .cm-content");
const getButton = (page, name) => page.locator("#playground-view").getByRole("button", { name });
const selectTab = (page, name) => page.getByRole("tab", { name }).click();
const normalizeVerdict = (text) => text.toLowerCase().replaceAll("_", " ");
const listFailedChecks = (report) => report.checks_failed.map(({ code }) => code);

/** Waits for the next report, and returns it with the Before and After verdict titles. */
async function waitForComparison(page) {
  const { report } = await waitForResult(page);
  const comparison = page.locator('.lab-verdicts[aria-busy="false"]');
  await comparison.waitFor();
  // With nothing changed there is only one title.
  const titles = await comparison.locator("strong").allTextContents();
  return { report, before: titles[0], after: titles.at(-1) };
}

async function openLab(t, path = "#playground", options = {}) {
  const page = await openSite(t, { path, ...options });
  return { page, ...(await waitForComparison(page)) };
}

async function toggleSwitch(page, id) {
  await getSwitch(page, id).click();
  return waitForComparison(page);
}

/** Replaces the editor's text in one change. */
async function setEditorText(page, text) {
  await getEditor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function enterKeys(page, text) {
  await page.locator(".lab-result [data-action=keys]").first().click();
  await fillKeys(page, text);
  await page.getByRole("button", { name: "Apply" }).click();
  return waitForComparison(page);
}

for (const [scenario, rows] of Object.entries(SWITCH_CASES)) {
  test(`each switch of the ${scenario} scenario produces its expected verdict and code`, async (t) => {
    const { page, ...initialComparison } = await openLab(t, `#lab?scenario=${scenario}`);
    for (const { on, verdict, attained, code } of rows) {
      let comparison = initialComparison;
      for (const id of on) comparison = await toggleSwitch(page, id);

      assert.deepEqual([comparison.report.verdict, comparison.report.attained ?? null], [verdict, attained], `${on}`);
      assert.equal(normalizeVerdict(comparison.before), normalizeVerdict(rows[0].verdict));
      assert.equal(comparison.after, await page.locator(".lab-result .hc-verdict").evaluate((h) => h.firstChild.data));
      assert.equal(comparison.after === "Unexpected keys", code === "signer_trusted");
      assert.equal(await page.locator(".lab-changes li").count(), on.length);
      const { findings, checks_failed, observations, caps } = comparison.report;
      if (code) assert.ok(JSON.stringify([findings, checks_failed, observations, caps]).includes(`"${code}"`), `${on}`);
      if (on.length === 0) continue;
      await getButton(page, "Start over").click();
      await waitForComparison(page);
    }
  });
}

test("a change displays its value and signing status, and claims nothing that the result contradicts", async (t) => {
  const { page } = await openLab(t, "#lab?on=alter&on=wrong-role&on=withhold");
  const [alterText, wrongRoleText, withholdText] = await page.locator(".lab-changes li").allInnerTexts();
  assert.match(alterText, /amount: 8200\s+Now\s+amount: 82000/);
  assert.match(wrongRoleText, /Re-signed/);
  assert.doesNotMatch(withholdText, /still pair/);
  await toggleSwitch(page, "alter");
  await toggleSwitch(page, "wrong-role");
  assert.match(await page.locator(".lab-changes").innerText(), /The hashes still pair/);
});

test("the gallery links to every sample, filters them, and opens one", async (t) => {
  const { page, report } = await openLab(t, "#sample=log-edited");
  assert.equal(report.verdict, "mixed");
  const hashes = await page
    .locator('.lab-gallery a[href^="#sample="]')
    .evaluateAll((links) => links.map((a) => a.hash));
  assert.deepEqual(
    hashes,
    sampleNames.map((name) => `#sample=${name}`),
  );
  await page.getByLabel("Find by word or code").fill("no_cycles");
  await page.locator(".lab-gallery a:visible").click();
  assert.equal((await waitForComparison(page)).report.verdict, "INVALID");
  assert.equal(new URL(page.url()).hash, "#sample=replay-cycle");
});

test("a record is edited, and each signing choice is stated and changes the failing check", async (t) => {
  const { page } = await openLab(t, "#sample=file-supplied&tab=files");
  await getButton(page, /^Records/).click();
  await getButton(page, /^Record 1/).click();
  await page.locator(".cm-line", { hasText: '"sequence": 1' }).click();
  for (const key of ["End", "Shift+ArrowLeft", "7"]) await page.keyboard.press(key);
  assert.ok(listFailedChecks((await waitForComparison(page)).report).includes("pack_seal"));
  assert.match(await page.locator(".lab-changes").innerText(), /Nothing was re-signed/);

  for (const [choice, code, statement] of [
    [/^The pack/, "record_bytes", /Re-signed: the pack's seal only/],
    [/^The record and the pack/, "sequence", /Re-signed: the record, and then the pack/],
  ]) {
    await page.getByRole("radio", { name: choice }).click();
    assert.ok(listFailedChecks((await waitForComparison(page)).report).includes(code));
    assert.match(await page.locator(".lab-changes").innerText(), statement);
    assert.match(await page.locator(".lab-checks li", { hasText: code }).last().innerText(), /Failed/);
  }
  await page.reload();
  assert.ok(listFailedChecks((await waitForComparison(page)).report).includes("sequence"));
  await page.locator(".cm-line", { hasText: '"sequence": 7' }).waitFor();
  await getButton(page, "Undo this edit").click();
  assert.equal((await waitForComparison(page)).after, "Verified");
  assert.deepEqual(await page.evaluate(() => window.cspViolations), []);
});

test("the copied link reproduces the message, switches, keys and report", async (t) => {
  const { page } = await openLab(t, "#playground?tab=files", { permissions: ["clipboard-read", "clipboard-write"] });
  const message = '{"note": "<img src=x> & 100% é #lab", "weight": 3}';
  await setEditorText(page, message);
  await waitForComparison(page);
  assert.equal((await enterKeys(page, `A name=${OTHER_KEY}`)).after, "Unexpected keys");
  await selectTab(page, "Switches");
  const { report, after } = await toggleSwitch(page, "forge");
  assert.equal(after, "Unexpected keys");
  await getButton(page, "Link to this state").click();
  await page.getByText("Link copied").waitFor();

  const reopenedLab = await openLab(t, new URL(await page.evaluate(() => navigator.clipboard.readText())).hash);
  assert.deepEqual(reopenedLab.report, report);
  await selectTab(reopenedLab.page, "Inspect and edit");
  assert.equal(await getEditor(reopenedLab.page).innerText(), message);
  assert.equal(await reopenedLab.page.locator("#playground-view img:not(.cm-widgetBuffer)").count(), 0);
});

test("removing the pinned keys in the dialog turns the pin switch off", async (t) => {
  const { page, after } = await openLab(t, "#lab?on=forge&on=pin");
  assert.equal(after, "Unexpected keys");
  assert.equal((await enterKeys(page, "")).after, "Verified");
  assert.ok(!(await getSwitch(page, "pin").isChecked()));
});

test("Back and Forward restore each state, and another example does not discard a message", async (t) => {
  const { page } = await openLab(t, `#lab?message=${encodeURIComponent('{"weight":3}')}`);
  await toggleSwitch(page, "alter");
  await page.goBack();
  assert.equal((await waitForComparison(page)).after, "Verified");
  assert.ok(!(await getSwitch(page, "alter").isChecked()));
  await page.goForward();
  assert.equal((await waitForComparison(page)).after, "Failed");

  for (const name of ["A replay graph", "A hand-off between two agents"]) {
    await selectTab(page, "Examples");
    await page.getByRole("link", { name }).click();
    await waitForComparison(page);
  }
  assert.match(await page.locator(".lab-changes").innerText(), /weight: 30/);
});

test("the verdicts of an unpinned forgery keep the title's qualifier", async (t) => {
  const { page } = await openLab(t, "#playground?scenario=handoff&on=forge");
  const qualifiers = await page.locator(".lab-qualifiers").allTextContents();
  assert.deepEqual(qualifiers, ["Signers not confirmed", "Signers not confirmed"]);
});

test("an unknown switch or sample is named, and has no verdict", async (t) => {
  for (const path of ["#lab?on=alter&on=no-such-name", "#sample=no-such-name"]) {
    const page = await openSite(t, { path });
    await page.locator(".lab-problems").getByText('"no-such-name"').waitFor();
    assert.equal(await page.locator(".lab :is(.hc-verdict, .lab-verdicts strong)").count(), 0);
    await getButton(page, "Continue without it").click();
    assert.equal((await waitForComparison(page)).after, path.includes("alter") ? "Failed" : "Verified");
  }
});

test("invalid JSON is located by line and column, and has no verdict", async (t) => {
  const { page } = await openLab(t, "#playground?tab=files");
  await setEditorText(page, '{\n  "amount": x\n}');
  await page.getByRole("alert").getByText("line 2, column 13").waitFor();
  assert.equal(await page.locator(".lab :is(.hc-verdict, .lab-verdicts strong)").count(), 0);
  await setEditorText(page, '{"amount": 1}');
  assert.equal((await waitForComparison(page)).after, "Verified");
});

test("Add the archive restores only the archive, and is absent when that cannot help", async (t) => {
  const { page } = await openLab(t, "#lab?on=swap-file&on=withhold&on=remove-archive");
  await getButton(page, "Add the archive").first().click();
  assert.equal((await waitForComparison(page)).report.attained, "STRUCTURALLY_VALID");
  assert.equal(new URL(page.url()).hash, "#playground?scenario=handoff&on=swap-file&on=withhold");
  assert.equal(await getButton(page, "Add the archive").count(), 0);

  const sample = await openLab(t, "#sample=replay-bundle");
  await getButton(sample.page, "Add the archive").first().click();
  assert.equal((await waitForComparison(sample.page)).report.verdict, "FULLY_REPLAYABLE");
});

test("the downloaded files and pins produce the same report under Check", async (t) => {
  const { page, report } = await openLab(t, "#lab?on=forge&on=pin");
  const downloads = page.locator(".lab-downloads");
  assert.match(await downloads.innerText(), /depends on the pinned keys/);
  const paths = [];
  for (const button of await downloads.getByRole("button").all()) paths.push(await saveDownload(page, button));
  const keyFilePath = paths.pop();
  assert.match(keyFilePath, /expected-keys\.txt$/);

  await page.getByRole("link", { name: "Check", exact: true }).click();
  await page.getByRole("button", { name: "Enter keys" }).click();
  await fillKeys(page, readFileSync(keyFilePath, "utf8"));
  await page.getByRole("button", { name: "Apply" }).click();
  await page.locator("#keys-list li").first().waitFor();
  assert.deepEqual((await selectFiles(page, paths)).report, report);
});

test("the lab and the editor load on demand, and the user's result is not modified", async (t) => {
  const requests = [];
  const page = await openSite(t, {
    beforeNavigation: (page) => page.on("request", (request) => requests.push(request.url())),
  });
  await openSample(page, "Missing side");
  const countRequests = (pattern) => requests.filter((url) => pattern.test(url)).length;
  const getUserMarkup = () => Promise.all(["#inputs", "#keys"].map((selector) => page.locator(selector).innerHTML()));
  const initialMarkup = await getUserMarkup();
  assert.equal(countRequests(/\/lab\.wasm$/), 0);

  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await waitForComparison(page);
  const workerCount = page.workers().length;
  await toggleSwitch(page, "pin");
  assert.deepEqual([countRequests(/\/lab\.wasm$/), countRequests(/\/editor-/)], [1, 0]);
  await selectTab(page, "Inspect and edit");
  await getEditor(page).pressSequentially("     ");
  await page.locator('.lab-verdicts[aria-busy="false"]').waitFor();
  assert.equal(countRequests(/\/editor-/), 1);
  // A restarted worker would download its script again.
  assert.deepEqual([countRequests(/\/worker\.js$/), page.workers().length], [1, workerCount]);
  assert.deepEqual(await getUserMarkup(), initialMarkup);

  await page.getByRole("link", { name: "Check", exact: true }).click();
  assert.match(await page.locator("#result .hc-verdict").innerText(), /Incomplete/);
  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await page.waitForURL(/on=pin/);
});

test("the gallery, editor and history work in offline.html", async (t) => {
  const page = await openSite(t);
  await page.goto(`${pathToFileURL(join(repositoryRoot, "www/dist/offline.html"))}#sample=honest-handoff&tab=files`);
  assert.equal((await waitForComparison(page)).after, "Verified");
  await setEditorText(page, '{"spec_version": "sanning.evidence/v1"}');
  assert.equal((await waitForComparison(page)).report.passed, false);
  await page.goBack();
  assert.equal((await waitForComparison(page)).after, "Verified");
  assert.deepEqual(await page.evaluate(() => window.cspViolations), []);
});

test("the label and the changes are visible in print", async (t) => {
  const { page } = await openLab(t, "#lab?on=forge");
  await page.emulateMedia({ media: "print" });
  assert.ok(await page.locator(".lab-result").getByText("Modified sample").isVisible());
  assert.ok(await page.getByText("under the forger's keys").isVisible());
});

test("the playground is keyboard-operable at 320 px without axe violations", async (t) => {
  const { page } = await openLab(t, "#lab?on=second-recipient", { viewport: { width: 320, height: 640 } });
  await page.getByRole("tab", { name: "Switches" }).focus();
  for (const _ of await page.locator(".hc-switches input").all()) {
    await page.keyboard.press("Tab");
    const isUnobscured = await page.evaluate(() => {
      const { x, y, width, height } = document.activeElement.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === document.activeElement;
    });
    assert.ok(isUnobscured);
  }
  await getSwitch(page, "alter").press("Space");
  assert.equal((await waitForComparison(page)).after, "Failed");
  assert.equal(await page.evaluate(() => document.activeElement.value), "alter");
  await page.getByRole("tab", { name: "Switches" }).focus();
  for (const selector of [".cm-content", ".lab-gallery", ".hc-switches"]) {
    await page.keyboard.press("ArrowRight");
    await page.locator(selector).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    await page.locator(".lab-changes").scrollIntoViewIfNeeded();
    assert.deepEqual(await findAxeViolations(page), []);
  }
});
