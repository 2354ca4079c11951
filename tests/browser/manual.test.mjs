import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  findAxeViolations,
  useSite,
  waitForElementResult,
  waitForResult,
  waitForTimelines,
} from "../support/browser.mjs";
import { repositoryRoot } from "../support/cases.mjs";

const openSite = useSite();
const pageNames = readdirSync(join(repositoryRoot, "www/dist/manual")).filter((name) => name.endsWith(".html"));

// tests/node/check-docs.test.mjs compares every example with its `expect`.
for (const name of pageNames.filter((pageName) => pageName !== "codes.html")) {
  test(`${name} displays its examples, with no accessibility or CSP violation`, async (t) => {
    const page = await openSite(t, { path: `manual/${name}` });
    for (const element of await page.locator("handoff-check").all()) {
      await waitForElementResult(element);
      assert.equal((await waitForResult(page)).message, undefined);
    }
    await waitForTimelines(page);
    assert.equal(await page.locator(".hc-mismatch").count(), 0);
    assert.deepEqual(await findAxeViolations(page), []);
    assert.deepEqual(await page.evaluate(() => window.cspViolations), []);
  });
}

test("a link into the list of codes starts only the examples on screen", async (t) => {
  const page = await openSite(t, { path: "manual/codes.html#counterpart_absent" });
  await page.locator("handoff-check[sample=missing-side] .hc-verdict").first().waitFor();
  const startedCount = await page.locator("handoff-check .hc-report:not(:empty)").count();
  assert.ok(startedCount <= 3, `${startedCount} examples started`);
  assert.ok((await page.locator("handoff-check").count()) > 80);
  assert.deepEqual(await page.evaluate(() => window.cspViolations), []);
});

test("every internal link of the manual resolves to a page and anchor", async (t) => {
  const page = await openSite(t, { path: "manual/" });
  const brokenLinks = await page.evaluate(async (names) => {
    const validTargets = new Set();
    const links = [];
    for (const name of names) {
      const url = new URL(name, location.href);
      const html = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
      validTargets.add(url.href);
      for (const { id } of html.querySelectorAll("[id]")) validTargets.add(`${url}#${id}`);
      for (const link of html.querySelectorAll("main a")) links.push(new URL(link.getAttribute("href"), url));
    }
    return links.filter((link) => link.origin === location.origin && !validTargets.has(link.href)).map(String);
  }, pageNames);
  assert.deepEqual(brokenLinks, []);
});
