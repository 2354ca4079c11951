// Large inputs, cancellation and worker crashes.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { getExportEntry, selectFiles, useSite, waitForResult } from "../support/browser.mjs";
import { createTemporaryDirectory, generateWorkload, SDK_PAIR_PATHS } from "../support/cases.mjs";

const failingCasePaths = generateWorkload("failing", 4000);

async function assertCouldNotRun(page, result) {
  assert.equal(result.code, "could_not_run", result.message);
  assert.match(await page.locator("#result").innerText(), /^The check could not run/);
  assert.equal(await page.locator(".hc-verdict, progress").count(), 0);
}

describe("large inputs", () => {
  const openSite = useSite();

  test("500 MB of content verifies in under 100 MiB of linear memory", async (t) => {
    const page = await openSite(t);
    const { report } = await selectFiles(page, generateWorkload("huge-logs", 500));
    assert.equal(report.attained, "FULLY_REPLAYABLE");
    const memoryBytes = await page.evaluate(async () => (await import("./pkg/index.js")).kernelMemory());
    assert.ok(memoryBytes > 0 && memoryBytes < 100 << 20, `${memoryBytes} bytes`);
  });

  test("2,000 failing messages are paginated on screen and complete in print", async (t) => {
    const page = await openSite(t);
    const { report } = await selectFiles(page, failingCasePaths);
    assert.equal(report.messages.length, 2000);
    const countRows = (scope) => page.locator(`${scope} .hc-ledger > tbody`).count();
    const initialRowCount = await countRows("#result");
    assert.ok(initialRowCount > 0 && initialRowCount < 200, `${initialRowCount} rows`);

    await page.locator(".hc-ledger + [data-fold-slot] button").first().click();
    await page.locator(".hc-ledger:focus").waitFor();
    assert.ok((await countRows("#result")) > initialRowCount);

    await page.evaluate(() => {
      window.print = () => window.resultEvents.push({});
    });
    await (await getExportEntry(page, "Print")).click();
    await waitForResult(page);
    assert.equal(await countRows(".hc-print-view"), 2000);
  });

  test("Cancel stops a check, retains the files and allows a retry", async (t) => {
    const page = await openSite(t);
    // Click Cancel from inside the page at the first progress event, long before the check can finish.
    await page.evaluate(() => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(".hc-progress")?.textContent.includes("Reading")) return;
        observer.disconnect();
        document.querySelector(".hc-progress button").click();
      });
      observer.observe(document.querySelector("#result"), { childList: true, subtree: true });
    });
    assert.equal((await selectFiles(page, failingCasePaths)).code, "cancelled");
    assert.equal(await page.locator(".hc-verdict").count(), 0);
    await page.getByRole("button", { name: "Check again" }).click();
    assert.equal((await waitForResult(page)).report.verdict, "failed");
  });

  test("a worker crash gives could_not_run, and the next check succeeds", async (t) => {
    const page = await openSite(t);
    await selectFiles(page, SDK_PAIR_PATHS[0]);
    await page.workers()[0].evaluate(() => {
      addEventListener("message", ({ data }) => {
        // A crash on an earlier message, such as the release of the first report, would give the check a new worker.
        if (data.type !== "check") return;
        // The worker's own listener has run, and is waiting for the files' bytes. Suppress its response.
        MessagePort.prototype.postMessage = () => {};
        throw new Error("simulated crash");
      });
    });
    const result = await selectFiles(page, SDK_PAIR_PATHS[1]);
    await assertCouldNotRun(page, result);
    assert.match(
      result.message,
      /stopped unexpectedly \(.*simulated crash\) while checking \S+ \(\d+ kB\) and .*Check again/,
    );
    assert.doesNotMatch(result.message, /memory/);
    assert.equal((await selectFiles(page, SDK_PAIR_PATHS[1])).report.verdict, "verified");
  });
});

describe("with linear memory limited to 8 MiB", () => {
  const openSite = useSite(["--js-flags=--wasm-max-mem-pages=128"]);

  test("a bundle that does not fit is refused by name, and the next check succeeds", async (t) => {
    const page = await openSite(t);
    const path = join(createTemporaryDirectory(), "long.json");
    writeFileSync(path, `{"spec_version":"sanning.evidence/v1","body":"${"a".repeat(10_000_000)}"}`);
    const { code, message } = await selectFiles(page, path);
    assert.equal(code, "limit_exceeded");
    assert.match(message, /^long\.json does not fit in the memory.*Close other tabs/);
    await page.getByRole("button", { name: "Remove all" }).click();
    assert.equal((await selectFiles(page, SDK_PAIR_PATHS)).report.verdict, "verified");
  });

  test("running out of memory gives could_not_run, and the next check succeeds", async (t) => {
    const page = await openSite(t);
    // Its 2 MB of text fit, and its million parsed values do not.
    const paths = [join(createTemporaryDirectory(), "values.json")];
    writeFileSync(paths[0], `{"spec_version":"sanning.evidence/v1","body":[${"0,".repeat(1_000_000)}0]}`);
    const result = await selectFiles(page, paths);
    await assertCouldNotRun(page, result);
    assert.match(result.message, /ran out of memory .* Close other tabs.*fewer files.*command/);
    assert.match(result.message, /values\.json \(2\.0 MB\)/);
    await page.getByRole("button", { name: "Remove all" }).click();
    assert.equal((await selectFiles(page, SDK_PAIR_PATHS)).report.verdict, "verified");
  });
});
