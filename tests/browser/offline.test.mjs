import assert from "node:assert/strict";
import { test } from "node:test";
import {
  getExportEntry,
  getVerdictText,
  openSample,
  saveDownload,
  selectFiles,
  useSite,
  waitForResult,
} from "../support/browser.mjs";
import { SDK_PAIR_PATHS } from "../support/cases.mjs";

const openSite = useSite();

test("offline.html works from a file: URL without network requests", async (t) => {
  const page = await openSite(t);
  const url = `file://${await saveDownload(page, page.getByRole("link", { name: "offline file" }))}`;
  await page.goto("about:blank");
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.context().setOffline(true);
  await page.goto(url);

  const { report } = await selectFiles(page, SDK_PAIR_PATHS);
  assert.match(await getVerdictText(page), /^verified/i);
  assert.ok((await page.locator("footer").innerText()).includes(report.kernel_version));
  assert.equal((await openSample(page, "Replay bundle")).report.verdict, "STRUCTURALLY_VALID");

  await page.evaluate(() => {
    window.print = () =>
      window.resultEvents.push({ printedText: document.querySelector(".hc-print-view").textContent });
  });
  await (await getExportEntry(page, "Print")).click();
  assert.match((await waitForResult(page)).printedText, /What this does not prove/);

  await page.getByRole("link", { name: "Playground" }).click();
  await page.locator("#playground-view .hc-verdict").first().waitFor();

  assert.deepEqual(
    requests.filter((url) => !/^(blob|data):/.test(url)),
    [url],
  );
  assert.deepEqual(await page.evaluate(() => window.cspViolations), []);
});
