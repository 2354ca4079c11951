// The lifetime of the user's pinned keys on the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  expandInputs,
  fillKeys,
  findAxeViolations,
  getVerdictText,
  openSample,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { SDK_PAIR_PATHS } from "../support/cases.mjs";

const openSite = useSite();
const UNRELATED_KEYS = [`Assessor=${"ab".repeat(32)}`, "cd".repeat(32)];

/** Submits `keys` in the dialog that `button` opens, leaving its other controls at their defaults. */
async function enterKeys(page, button, keys) {
  await button.click();
  await fillKeys(page, keys.join("\n"));
  await page.getByRole("button", { name: "Apply" }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

async function assertPinsRejectPair(page) {
  assert.deepEqual(await page.locator("#keys-list li").allTextContents(), UNRELATED_KEYS);
  const { report } = await selectFiles(page, SDK_PAIR_PATHS);
  assert.deepEqual([report.passed, report.pinned_keys], [false, UNRELATED_KEYS]);
  assert.equal(await getVerdictText(page), "Unexpected keys");
}

test("keys entered before any file are pinned until the user clears them", async (t) => {
  const page = await openSite(t);
  await enterKeys(page, page.getByRole("button", { name: "Enter keys" }), UNRELATED_KEYS);
  assert.deepEqual(await findAxeViolations(page), []);
  await assertPinsRejectPair(page);

  await page.getByRole("button", { name: "Remove all" }).click();
  await assertPinsRejectPair(page);

  await expandInputs(page);
  await page.locator("#evidence .remove").first().click();
  await waitForResult(page);
  await page.locator("#evidence .remove").click();
  await assertPinsRejectPair(page);

  assert.deepEqual((await openSample(page, "Honest hand-off")).report.pinned_keys, []);
  await assertPinsRejectPair(page);

  await expandInputs(page);
  await page.getByRole("button", { name: "Clear keys" }).click();
  assert.deepEqual((await waitForResult(page)).report.pinned_keys, []);
  assert.equal(await getVerdictText(page), "Verified · Signers not confirmed");
  assert.equal(await page.locator("#keys-list li").count(), 0);
});

test("keys entered in a sample's report apply to that report and to the user's files, not to other samples", async (t) => {
  const page = await openSite(t);
  await openSample(page, "Honest hand-off");
  await enterKeys(page, page.locator("[data-action=keys]").first(), UNRELATED_KEYS);
  assert.equal((await waitForResult(page)).report.passed, false);
  assert.deepEqual((await openSample(page, "Missing side")).report.pinned_keys, []);
  await assertPinsRejectPair(page);
});

test("pinning every signer repeats the check and removes the title's qualifier", async (t) => {
  const page = await openSite(t);
  const signerKeys = (await selectFiles(page, SDK_PAIR_PATHS)).report.keys.map(({ key }) => key);
  await enterKeys(page, page.getByRole("button", { name: "Keys", exact: true }), signerKeys);
  assert.equal((await waitForResult(page)).report.passed, true);
  assert.equal(await getVerdictText(page), "Verified");
});
