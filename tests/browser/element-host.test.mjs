// The element among a host's layout, shortcuts and URLs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { waitForResult } from "../support/browser.mjs";
import { getSamplePaths, SDK_PAIR_PATHS } from "../support/cases.mjs";
import { PAIR_URLS, useHostPage } from "../support/host-page.mjs";

const openHostPage = useHostPage();
const ELEMENT = '<handoff-check sample="altered-message"></handoff-check>';

const PARENTS = {
  "a flex row": `<div style="display: flex">${ELEMENT}</div>`,
  "a grid": `<div style="display: grid; justify-content: start">${ELEMENT}</div>`,
  "a table cell": `<table><tr><td>${ELEMENT}</td></tr></table>`,
  "a float": `<div style="float: left">${ELEMENT}</div>`,
};
for (const [name, body] of Object.entries(PARENTS)) {
  test(`in ${name}, the element is wide on a desktop and fits a phone`, async (t) => {
    const { page, element } = await openHostPage(t, body);
    await waitForResult(page);
    assert.ok((await element.boundingBox()).width > 600);
    await page.setViewportSize({ width: 320, height: 640 });
    assert.ok((await element.boundingBox()).width > 280);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  });
}

test("keystrokes in the keys form do not reach the host's shortcuts", async (t) => {
  const { page } = await openHostPage(t, ELEMENT);
  await waitForResult(page);
  await page.evaluate(() => {
    window.hostKeys = [];
    for (const type of ["keydown", "keypress", "keyup"]) {
      document.addEventListener(type, (event) => window.hostKeys.push(event.key));
    }
  });
  await page.locator("[data-action=keys]:visible").first().click();
  await page.locator("textarea").pressSequentially("sn/");
  assert.equal(await page.locator("textarea").inputValue(), "sn/");
  assert.deepEqual(await page.evaluate(() => window.hostKeys), []);
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.keyboard.press("s");
  assert.deepEqual(await page.evaluate(() => window.hostKeys), ["s", "s", "s"]);
});

test("names in keys can contain spaces, and a mistyped key does not become a name", async (t) => {
  const [firstKey, secondKey, thirdKey] = ["1", "2", "a"].map((digit) => digit.repeat(64));
  const keys = `Claims assessor=${firstKey} ${thirdKey}\n Second line reviewer = ${secondKey}`;
  const { page, element } = await openHostPage(t, `<handoff-check src="${PAIR_URLS}" keys="${keys}"></handoff-check>`);
  assert.deepEqual((await waitForResult(page)).report.pinned_keys.toSorted(), [
    `Claims assessor=${firstKey}`,
    `Second line reviewer=${secondKey}`,
    thirdKey,
  ]);
  await element.evaluate((node, value) => node.setAttribute("keys", value), `${firstKey.slice(1)}z Name=${secondKey}`);
  assert.equal((await waitForResult(page)).code, "invalid_key");
});

test("file names in src are percent-decoded", async (t) => {
  const routes = {
    "/first": { html: readFileSync(SDK_PAIR_PATHS[0]), headers: { "content-type": "application/zip" } },
    "/second": { html: readFileSync(SDK_PAIR_PATHS[1]), headers: { "content-type": "application/zip" } },
  };
  const body = '<handoff-check src="/first%20pack%20%C3%A9+1.zip /second-100%.zip"></handoff-check>';
  const { page } = await openHostPage(t, body, { routes });
  const names = (await waitForResult(page)).report.inputs.map(({ name }) => name);
  assert.deepEqual(names, ["first pack é+1.zip", "second-100%.zip"]);
});

test("manual is a directory, with or without a final slash or index.html", async (t) => {
  const { page, element } = await openHostPage(t, '<handoff-check view="card"></handoff-check>');
  for (const manual of ["/docs/manual", "/docs/manual/", "/docs/manual/index.html"]) {
    await element.evaluate(
      (node, manual) => Object.assign(node, { manual, sample: "altered-message" }) && null,
      manual,
    );
    await waitForResult(page);
    assert.equal(await page.getByRole("link").getAttribute("href"), "/docs/manual/codes.html#pair_failed");
  }
});

for (const sample of ["content-withheld", "missing-side"]) {
  test(`the sample ${sample} has no button that asks for a file`, async (t) => {
    const { page } = await openHostPage(t, `<handoff-check sample="${sample}"></handoff-check>`);
    assert.ok((await waitForResult(page)).report.caps.length > 0);
    assert.equal(await page.getByRole("button", { name: /^Add the / }).count(), 0);
  });
}

for (const [outcome, addedPaths] of [
  ["a refusal", getSamplePaths("replay-bundle")],
  ["another report", SDK_PAIR_PATHS],
]) {
  test(`after added files cause ${outcome}, the earlier result can be restored`, async (t) => {
    const routes = { "/sample/": getSamplePaths("content-withheld")[0].replace(/[^/]+$/, "") };
    const body = '<handoff-check src="/sample/assessor.zip /sample/reviewer.zip"></handoff-check>';
    const { page } = await openHostPage(t, body, { routes });
    const { report } = await waitForResult(page);
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.getByRole("button", { name: "Add the archive" }).click(),
    ]);
    await chooser.setFiles(addedPaths);
    const result = await waitForResult(page);
    assert.equal(result.report === undefined, outcome === "a refusal");
    assert.notDeepEqual(result.report, report);
    const restoreButton = page.getByRole("button", { name: "Remove the added files" });
    await restoreButton.click();
    assert.deepEqual((await waitForResult(page)).report, report);
    assert.equal(await restoreButton.count(), 0);
  });
}
