// Measures the time from a switch or an edit in the playground to the painted verdict: node bench/playground.ts
import { join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { findBrowser } from "../scripts/browsers.ts";
import { startServer } from "../tests/support/browser.mjs";
import { repositoryRoot } from "../tests/support/cases.mjs";

const RUN_COUNT = 11;
const LOG_SELECTOR = '.lab-tree button:has-text("Log of record")';

interface Interaction {
  name: string;
  fragment: string;
  prepare?(page: Page): Promise<unknown>;
  perform(page: Page): Promise<unknown>;
}

const toggleSwitch = (id: string) => (page: Page) => page.locator(`.hc-switches input[value="${id}"]`).click();
const typeSpace = (page: Page) => page.locator(".cm-content").press("Space");

const INTERACTIONS: Interaction[] = [
  { name: "A switch of the hand-off", fragment: "#playground?scenario=handoff", perform: toggleSwitch("alter") },
  { name: "A switch of the replay graph", fragment: "#playground?scenario=graph", perform: toggleSwitch("field") },
  { name: "A keystroke in the message", fragment: "#playground?scenario=handoff&tab=files", perform: typeSpace },
  {
    name: "A keystroke in a log, signing the record and the pack again",
    fragment: "#sample=honest-handoff&tab=files&sign=record",
    async prepare(page) {
      await page.getByRole("button", { name: /^Logs/ }).click();
      await page.locator(LOG_SELECTOR).first().click();
    },
    perform: typeSpace,
  },
];

declare global {
  interface Window {
    /** Resolves to the milliseconds from the next click or keystroke to the frame after the next report. */
    latencyMs: Promise<number>;
  }
}

/** Runs in the page. */
function startMeasurement(): void {
  let startTime = 0;
  for (const type of ["click", "keydown"]) {
    addEventListener(type, ({ timeStamp }) => (startTime = timeStamp), { capture: true, once: true });
  }
  window.latencyMs = new Promise((resolve) => {
    const finishAfterPaint = () =>
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - startTime)));
    addEventListener("handoff-report", finishAfterPaint, { once: true });
  });
}

const server = await startServer({ "/": join(repositoryRoot, "www/dist") });
await using browser = await chromium.launch({ executablePath: findBrowser("chromium") ?? "chromium" });
console.log("\n| Playground | First, ms | Median, ms | Slowest, ms |\n|---|--:|--:|--:|");
for (const { name, fragment, prepare, perform } of INTERACTIONS) {
  await using context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(server.url + fragment);
  await page.locator('.lab-verdicts[aria-busy="false"]').waitFor();
  await prepare?.(page);
  const durationsMs: number[] = [];
  for (let runIndex = 0; runIndex < RUN_COUNT; runIndex++) {
    await page.evaluate(startMeasurement);
    await perform(page);
    durationsMs.push(Math.round(await page.evaluate(() => window.latencyMs)));
  }
  const sortedMs = durationsMs.toSorted((left, right) => left - right);
  console.log(`| ${name} | ${durationsMs[0]} | ${sortedMs[Math.floor(RUN_COUNT / 2)]} | ${sortedMs.at(-1)} |`);
}
server.close();
