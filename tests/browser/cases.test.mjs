// The case table on the page.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";
import {
  dropPaths,
  findAxeViolations,
  getVerdictText,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { createTemporaryDirectory, getCasePaths } from "../support/cases.mjs";

/** Four packs of two honest cases. */
const TWO_CASE_PATHS = getCasePaths("pair-two-cases-at-once");

describe("several cases", () => {
  const openSite = useSite();

  test("the table sorts, filters and searches", async (t) => {
    const page = await openSite(t);
    const { report } = await selectFiles(page, TWO_CASE_PATHS);
    const [firstId, secondId] = report.cases.map((row) => row.case_id).sort();
    const rowButtons = page.locator("[data-case-index]");
    assert.deepEqual(await findAxeViolations(page), []);

    for (const order of ["ascending", "descending"]) {
      await page.locator("[data-case-sort=case]").click();
      await page.locator(`[aria-sort=${order}] > [data-case-sort=case]:focus`).waitFor();
    }
    assert.deepEqual(await rowButtons.allInnerTexts(), [secondId, firstId]);
    await page.getByLabel("Search cases").fill(firstId.toUpperCase());
    await page.getByText("1 of 2 cases").waitFor();
    assert.deepEqual(await rowButtons.allInnerTexts(), [firstId]);
    await page.locator("[data-case-status]").selectOption("pairing_rule_only");
    await page.getByText("No case matches").waitFor();
  });

  test("the focus survives a render that is requested during another, and stays outside the rows", async (t) => {
    const page = await openSite(t);
    await selectFiles(page, TWO_CASE_PATHS);
    const sortButton = page.locator("[data-case-sort=case]");
    await sortButton.evaluate((button) => {
      button.click();
      button.click();
    });
    await page.locator("[data-case-rows]:not([aria-busy]) [aria-sort=descending] > :focus").waitFor();

    await sortButton.evaluate((button) => {
      button.click();
      document.querySelector("[data-case-search]").focus();
    });
    await page.locator("[aria-sort=ascending] > [data-case-sort=case]").waitFor();
    assert.equal(await page.locator("[data-case-search]:focus").count(), 1);
  });

  test("a row opens its case without a new check, and Back returns to the row", async (t) => {
    const page = await openSite(t);
    const { report } = await selectFiles(page, TWO_CASE_PATHS);
    await page.evaluate(() => {
      window.checkCount = 0;
      document.addEventListener("handoff-report", () => window.checkCount++);
    });
    for (const goBack of [() => page.getByRole("button", { name: "Back to all cases" }).click(), () => page.goBack()]) {
      await page.locator('[data-case-index="1"]').click();
      await page.getByText("1 other case in these files is left out").first().waitFor();
      assert.equal(await page.locator(".hc-bar .hc-label").textContent(), `Case ${report.cases[1].case_id}`);
      await goBack();
      await page.locator('[data-case-index="1"]:focus').waitFor();
    }
    assert.equal(await page.evaluate(() => window.checkCount), 0);
  });

  test("all packs can be checked as one case, and separately again", async (t) => {
    const page = await openSite(t);
    await selectFiles(page, TWO_CASE_PATHS);
    assert.match(await getVerdictText(page), /^Verified/);
    await page.getByRole("button", { name: "Check as one case" }).click();
    await waitForResult(page);
    await page.locator(".hc-verdict", { hasText: "Failed" }).waitFor();
    await page.getByRole("button", { name: "Check each case separately" }).click();
    await page.locator(".hc-verdict", { hasText: "Verified" }).waitFor();
  });

  test("an unreadable file is named with its directory, and can be removed alone", async (t) => {
    const directory = join(createTemporaryDirectory(), "production");
    mkdirSync(join(directory, "late"), { recursive: true });
    for (const path of TWO_CASE_PATHS) cpSync(path, join(directory, basename(path)));
    writeFileSync(join(directory, "late/pack.zip"), "PK\u0003\u0004 truncated");
    const page = await openSite(t);
    await dropPaths(page, [directory]);
    assert.match((await waitForResult(page)).message, /production\/late\/pack\.zip/);
    await page.getByRole("button", { name: "Remove this file and continue" }).click();
    await page.getByText("2 cases:").waitFor();
  });
});
