// Measures one cold run through each interface.
import { execFileSync, spawnSync } from "node:child_process";
import { createReadStream, statSync } from "node:fs";
import type { RequestListener } from "node:http";
import { basename, join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { findBrowser } from "../scripts/browsers.ts";
import { startServer } from "../tests/support/browser.mjs";
import { commandPath, repositoryRoot } from "../tests/support/cases.mjs";
import { type FeatureName, measureApiFeature, measureRechecks } from "./features.ts";
import type { Measurement } from "./in-page.ts";
import * as inPage from "./in-page.ts";
import { buildReference } from "./reference.ts";
import { measureHashing, measureTimeline, type TimelineMeasurement } from "./timeline-in-page.ts";

export type InterfaceName = "reference" | "check" | "loaded" | "element" | "page" | "node" | "command" | "oneThread";

export interface BenchmarkRunner extends AsyncDisposable {
  browserVersion: string;
  /** For each interface, a function that measures one check of the files at `paths`. */
  interfaces: Record<InterfaceName, (paths: string[]) => Measurement | Promise<Measurement>>;
  measureTimeline(paths: string[]): Promise<TimelineMeasurement & { hashingMs: number }>;
  measureFeature(featureName: FeatureName, paths: string[]): Promise<number>;
  measureRechecks(paths: string[]): Promise<number[]>;
}

function measureNode(paths: string[]): Measurement {
  const scriptPath = join(import.meta.dirname, "in-node.ts");
  return JSON.parse(execFileSync(process.execPath, [scriptPath, ...paths], { encoding: "utf8" }));
}

function measureCommand(paths: string[], environment: NodeJS.ProcessEnv = {}): Measurement {
  const startTime = performance.now();
  const { stdout } = spawnSync(commandPath, ["--json", ...paths], {
    maxBuffer: 2 ** 30,
    env: { ...process.env, ...environment },
  });
  return { durationMs: performance.now() - startTime, verdict: JSON.parse(stdout.toString()).verdict };
}

export async function startRunner(): Promise<BenchmarkRunner> {
  const pathsByUrl = new Map<string | undefined, string>();
  const serveInput: RequestListener = (request, response) => {
    const path = pathsByUrl.get(request.url);
    if (path) createReadStream(path).pipe(response.writeHead(200, { "content-length": statSync(path).size }));
    else response.writeHead(404).end();
  };
  const server = await startServer({
    "/pkg/": join(repositoryRoot, "pkg/dist"),
    "/site/": join(repositoryRoot, "www/dist"),
    "/reference/": join(buildReference(), "ts/dist"),
    "/input/": serveInput,
    "/blank": { html: "<!doctype html><title>Benchmark</title>" },
  });
  // Otherwise each new window uses a second of CPU time for its omnibox, during the measurement.
  const args = ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"];
  const browser = await chromium.launch({ executablePath: findBrowser("chromium") ?? "chromium", args });

  /** A new context has its own process and empty caches. */
  async function runInNewContext<Result>(path: string, measurePage: (page: Page) => Promise<Result>) {
    await using context = await browser.newContext();
    const page = await context.newPage();
    await page.addInitScript(inPage.installHelpers);
    await page.goto(server.url + path, { waitUntil: "networkidle" });
    return await measurePage(page);
  }

  /** Calls `measureUrls` in the page at `pagePath`, with the URLs of `paths` and with `argument`. */
  function runWithUrls<Result, Argument>(
    measureUrls: (urls: string[], argument: Argument) => Promise<Result>,
    paths: string[],
    argument?: Argument,
    pagePath = "blank",
  ): Promise<Result> {
    for (const path of paths) pathsByUrl.set(`/${basename(path)}`, path);
    const urls = paths.map((path) => `/input/${basename(path)}`);
    const expression = `(${measureUrls})(...${JSON.stringify([urls, argument])})`;
    return runInNewContext(pagePath, (page) => page.evaluate<Result>(expression));
  }

  function runInSite<Result>(measureResult: () => Promise<Result>, paths: string[]) {
    return runInNewContext("site/", async (page) => {
      await page.locator("input[type=file]").first().setInputFiles(paths);
      return page.evaluate(measureResult);
    });
  }

  return {
    browserVersion: browser.version(),
    interfaces: {
      reference: (paths) => runWithUrls(inPage.measureReference, paths),
      check: (paths) => runWithUrls(inPage.measureCheck, paths, "/pkg/index.js"),
      loaded: (paths) => runWithUrls(inPage.measureCheck, paths, "/site/pkg/index.js", "site/"),
      element: (paths) => runWithUrls(inPage.measureElement, paths),
      page: (paths) => runInSite(inPage.measurePage, paths),
      node: measureNode,
      command: (paths) => measureCommand(paths),
      oneThread: (paths) => measureCommand(paths, { RAYON_NUM_THREADS: "1" }),
    },
    measureFeature: (featureName, paths) => runWithUrls(measureApiFeature, paths, featureName),
    measureRechecks: (paths) => runWithUrls(measureRechecks, paths),
    measureTimeline: async (paths) => ({
      ...(await runInSite(measureTimeline, paths)),
      hashingMs: await runWithUrls(measureHashing, paths),
    }),
    async [Symbol.asyncDispose]() {
      server.close();
      await browser.close();
    },
  };
}
