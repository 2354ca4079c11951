// The element's views, parts, scenarios and expectations.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sampleNames } from "../../pkg/dist/samples.js";
import { findAxeViolations, getVerdictText, waitForResult } from "../support/browser.mjs";
import { useHostPage } from "../support/host-page.mjs";

const openHostPage = useHostPage();
const PHONE_VIEWPORT = { width: 360, height: 740 };

const getHeight = async (locator) => (await locator.boundingBox()).height;

test("a badge stays within its line, and shows the title of the report", async (t) => {
  const { page } = await openHostPage(
    t,
    `<p id="plain">It is text.</p>
     <p id="sentence">It is <handoff-check view="badge" sample="altered-message">failed</handoff-check> today.</p>`,
  );
  await waitForResult(page);
  assert.match(await getVerdictText(page), /^Failed/);
  assert.ok((await getHeight(page.locator("#sentence"))) <= (await getHeight(page.locator("#plain"))) + 4);
  assert.equal(await page.getByRole("button").count(), 0);
  assert.equal(await page.getByRole("heading").count(), 1, "only the host's heading");
  assert.deepEqual(await findAxeViolations(page), []);
});

test("a badge is not a pass when the signers are not the pinned keys", async (t) => {
  const body = `<handoff-check view="badge" sample="honest-handoff" keys="${"0".repeat(64)}"></handoff-check>`;
  const { page } = await openHostPage(t, body);
  await waitForResult(page);
  assert.equal(await page.locator(".hc-verdict.hc-failed").innerText(), "Unexpected keys");
});

test("the card of every sample is at most 200 px high on a phone", async (t) => {
  const body = '<handoff-check view="card" manual="/manual"></handoff-check>';
  const { page, element } = await openHostPage(t, body, { viewport: PHONE_VIEWPORT });
  assert.ok((await getHeight(element)) <= 200, "the reserved height");
  for (const name of sampleNames) {
    await element.evaluate((node, sample) => node.setAttribute("sample", sample), name);
    assert.ok((await waitForResult(page)).report, name);
    assert.ok((await getHeight(element)) <= 200, `${name}: ${await getHeight(element)} px`);
  }
});

test("a card shows the verdict, one sentence, the ceiling and the main code", async (t) => {
  const body = '<handoff-check view="card" sample="altered-message" manual="/manual"></handoff-check>';
  const { page } = await openHostPage(t, body);
  await waitForResult(page);
  assert.match(
    await page.locator(".hc-report-view").innerText(),
    /Failed.*The two sides recorded different messages\.\s+Ceiling: Fully replayable, not reached\s+pair_failed$/s,
  );
  assert.equal(await page.getByRole("link").getAttribute("href"), "/manual/codes.html#pair_failed");
  assert.deepEqual(await findAxeViolations(page), []);
});

for (const [sample, part, selector] of [
  ["altered-message", "pair_failed", ".hc-card"],
  ["altered-message", "ceiling", ".hc-ceiling"],
  ["altered-message", "diagram", ".hc-figure"],
  ["altered-message", "timeline", "[data-panel=timeline] .hc-row-toggle"],
  ["replay-bundle", "diagram", ".hc-graph"],
]) {
  test(`part="${part}" of ${sample} shows only that part, without links to the rest`, async (t) => {
    const { page } = await openHostPage(t, `<handoff-check sample="${sample}" part="${part}"></handoff-check>`);
    await waitForResult(page);
    await page.locator(selector).first().waitFor();
    assert.equal(await page.locator(".hc-verdict, .hc-summary, a[href^='#hc-']").count(), 0);
    const violations = await findAxeViolations(page);
    // The level of a heading depends on the host's outline.
    assert.deepEqual(
      violations.filter((violation) => !violation.startsWith("heading-order")),
      [],
    );
  });
}

test("an absent part says so, and removing the property restores the summary", async (t) => {
  const body = '<handoff-check sample="honest-handoff" part="pair_failed"></handoff-check>';
  const { page, element } = await openHostPage(t, body);
  await waitForResult(page);
  assert.equal(await page.locator(".hc-report-view").innerText(), "This report has no pair_failed.");
  await element.evaluate((node) => Object.assign(node, { part: undefined }) && null);
  await waitForResult(page);
  assert.match(await getVerdictText(page), /^Verified/);
});

test("switches change the result in place, and keep the focus", async (t) => {
  const body = '<handoff-check scenario="handoff" switches="alter forge=on pin" expect="verified"></handoff-check>';
  const { page } = await openHostPage(t, body);
  assert.equal((await waitForResult(page)).report.passed, true);
  assert.equal(await page.getByRole("checkbox").count(), 3);
  await page.getByText("under the forger's keys").waitFor();
  const pinSwitch = page.getByLabel("Pin the real agents' keys");
  await pinSwitch.check();
  await waitForResult(page);
  assert.match(await getVerdictText(page), /^Unexpected keys/);
  assert.ok(await pinSwitch.evaluate((node) => node.matches(":focus")));
  assert.equal(await page.locator(".hc-mismatch").count(), 0, "expect describes only the initial state");
  await pinSwitch.uncheck();
  assert.deepEqual((await waitForResult(page)).report.pinned_keys, []);
  await page.getByLabel("Alter the message in transit").check();
  assert.equal((await waitForResult(page)).report.verdict, "failed");
  assert.deepEqual(await findAxeViolations(page), []);
});

test("a part with switches shows the headline, since the part may not show the failure", async (t) => {
  const body = '<handoff-check part="timeline" scenario="graph" switches="merkle-root"></handoff-check>';
  const { page } = await openHostPage(t, body);
  const getHeadline = ({ headline }) => page.locator(".hc-scenario-headline", { hasText: headline });
  await getHeadline((await waitForResult(page)).report).waitFor();
  await page.getByRole("checkbox").check();
  const { report } = await waitForResult(page);
  assert.equal(report.verdict, "INVALID");
  assert.ok((await getHeight(getHeadline(report))) > 10);
});

test("the keys attribute stays pinned when a switch is toggled", async (t) => {
  const body = `<handoff-check scenario="handoff" switches="forge" keys="${"0".repeat(64)}"></handoff-check>`;
  const { page } = await openHostPage(t, body);
  await waitForResult(page);
  await page.getByRole("checkbox").check();
  assert.deepEqual((await waitForResult(page)).report.pinned_keys, ["0".repeat(64)]);
});

test("Add the archive turns off the switch that removed it", async (t) => {
  const { page } = await openHostPage(
    t,
    '<handoff-check scenario="graph" switches="remove-archive=on"></handoff-check>',
  );
  assert.equal((await waitForResult(page)).report.ceiling, "STRUCTURALLY_VALID");
  await page.getByRole("button", { name: "Add the archive" }).click();
  assert.equal((await waitForResult(page)).report.attained, "FULLY_REPLAYABLE");
  assert.equal(await page.getByRole("checkbox").isChecked(), false);
});

test("only a scenario downloads the lab", async (t) => {
  const { page, requests, element } = await openHostPage(t, '<handoff-check sample="honest-handoff"></handoff-check>');
  await waitForResult(page);
  assert.ok(!requests.includes("/pkg/lab.wasm"));
  await element.evaluate((node) => Object.assign(node, { sample: null, scenario: "handoff" }) && null);
  await waitForResult(page);
  assert.ok(requests.includes("/pkg/lab.wasm"));
});

for (const [attributes, message] of [
  ['scenario="handoff" switches="alter altar"', /no switch "altar".*flip-byte/],
  ['scenario="handof"', /no scenario "handof".*handoff/],
  ['sample="honest-handoff" switches="alter"', /switches needs the attribute scenario/],
  ['sample="honest-handoff" view="tile"', /view must be summary, card or badge, got "tile"/],
]) {
  test(`${attributes} is an error, with no verdict`, async (t) => {
    const { page } = await openHostPage(t, `<handoff-check ${attributes}></handoff-check>`);
    assert.match((await waitForResult(page)).message, message);
    assert.equal(await page.locator(".hc-verdict").count(), 0);
  });
}

test("a result that contradicts expect has a notice", async (t) => {
  const body = '<handoff-check view="card" sample="altered-message" expect="verified"></handoff-check>';
  const { page, element } = await openHostPage(t, body);
  await waitForResult(page);
  assert.match(await page.locator(".hc-mismatch").innerText(), /"verified".*The result is "failed pair_failed/s);
  await element.evaluate((node) => node.setAttribute("expect", "failed pair_failed"));
  await waitForResult(page);
  assert.equal(await page.locator(".hc-mismatch").count(), 0);
});
