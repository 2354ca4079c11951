// Helpers for Chromium, and for HTTP servers on the loopback interface.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, before } from "node:test";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { findBrowser } from "../../scripts/browsers.ts";
import { createTemporaryDirectory, repositoryRoot } from "./cases.mjs";

/**
 * Serves `routes` by URL prefix, using the first prefix that matches. A route is a directory, `{ html, headers }`, or a
 * request handler.
 */
export async function startServer(routes, headers = {}) {
  const createHandler = (route) => {
    if (typeof route === "function") return route;
    if (typeof route === "string") return sirv(route, { dev: true });
    return (_, response) => response.writeHead(200, { "content-type": "text/html", ...route.headers }).end(route.html);
  };
  const server = createServer((request, response) => {
    const prefix = Object.keys(routes).find((routePrefix) => request.url.startsWith(routePrefix));
    if (!prefix) return response.writeHead(404).end();
    response.setHeaders(new Headers(headers));
    request.url = `/${request.url.slice(prefix.length)}`;
    createHandler(routes[prefix])(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close().closeAllConnections() };
}

/** Launches one Chromium per test file. Returns a function that opens a page; an uncaught error in it fails the test. */
export function useChromium(args = []) {
  let browser;
  before(async () => {
    browser = await chromium.launch({ executablePath: findBrowser("chromium"), args });
  });
  after(() => browser.close());
  return async (t, options = {}) => {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const pageErrors = [];
    page.on("pageerror", (error) => pageErrors.push(error.message));
    await page.addInitScript(recordEvents);
    t.after(async () => {
      await context.close();
      assert.deepEqual(pageErrors, []);
    });
    return page;
  };
}

/** Serves the built site under a sub-path. Returns a function that opens it at `path`. */
export function useSite(chromiumArguments) {
  const createPage = useChromium(chromiumArguments);
  let server;
  before(async () => {
    server = await startServer({ "/sub/path/": join(repositoryRoot, "www/dist") });
  });
  after(() => server.close());
  return async (t, { path = "", beforeNavigation, ...options } = {}) => {
    const page = await createPage(t, options);
    await beforeNavigation?.(page);
    await page.goto(`${server.url}sub/path/${path}`);
    return page;
  };
}

/** Runs in the page, before its scripts. */
export function recordEvents() {
  window.resultEvents = [];
  window.cspViolations = [];
  const recordResult = (event, result) => window.resultEvents.push({ id: event.target.id, ...result });
  addEventListener("handoff-report", (event) => recordResult(event, { report: event.detail }));
  addEventListener("handoff-error", (event) =>
    recordResult(event, { code: event.detail.code, message: event.detail.message }),
  );
  addEventListener("securitypolicyviolation", (event) => window.cspViolations.push(event.violatedDirective));
}

/** Polls `getValue` until it resolves to a truthy value, and returns that value. Fails with `message` on a timeout. */
export async function waitUntil(getValue, message, timeoutMs = 60_000) {
  // Poll, because a Content-Security-Policy blocks `waitForFunction`.
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await setTimeout(20)) {
    const value = await getValue();
    if (value) return value;
  }
  assert.fail(message);
}

/** Dequeues the next result event: `{ id, report }` or `{ id, code, message }`, where `id` is the target's id. */
export function waitForResult(page, timeoutMs) {
  const dequeueResult = () => page.evaluate(() => window.resultEvents.shift());
  return waitUntil(dequeueResult, "neither handoff-report nor handoff-error was fired", timeoutMs);
}

/** Keeps the `handoff-check` `element` in view until it displays a report or an error. */
export function waitForElementResult(element) {
  // An element that grows can push this one out of the viewport before it has started.
  const revealElement = (node) => {
    node.scrollIntoView({ block: "nearest" });
    return Boolean(node.report ?? node.shadowRoot.querySelector(".hc-failure"));
  };
  return waitUntil(() => element.evaluate(revealElement), "the element displayed neither a report nor an error");
}

/** Waits until every open timeline in `scope` has its rows, which load after the result event. */
export async function waitForTimelines(scope) {
  const pendingTimelines = scope.locator("[data-panel=timeline][open]:not(:has(.hc-row-toggle))");
  await pendingTimelines.first().waitFor({ state: "detached" });
}

/** Sets `files` on the page's file input, and waits for the result. */
export async function selectFiles(page, files) {
  await page.locator("input[type=file]").first().setInputFiles(files);
  return waitForResult(page);
}

/** Opens the file slots, keys and samples, which collapse to one line once files are loaded. */
export async function expandInputs(page) {
  const toggleButton = page.locator("#toggle-inputs[aria-expanded=false]:visible");
  if (await toggleButton.count()) await toggleButton.click();
}

export async function openSample(page, title) {
  if (await page.locator("#samples").isHidden()) await expandInputs(page);
  await page.locator("#samples").getByRole("button", { name: title, exact: true }).click();
  return waitForResult(page);
}

/** Opens the report's panel `id` if it is collapsed, and returns it. */
export async function openPanel(scope, id) {
  const panel = scope.locator(`[data-panel=${id}]`).first();
  if (!(await panel.evaluate((element) => element.open))) await panel.locator("> summary").click();
  await waitForTimelines(scope);
  return panel;
}

/** Replaces the text of the keys dialog, and waits for its preview, which moves the controls below it. */
export async function fillKeys(page, text) {
  const keyCount = text.match(/[0-9a-f]{64}/g)?.length ?? 0;
  await page.getByLabel("Keys you got elsewhere").fill(text);
  const previewItems = page.locator(".hc-key-preview li");
  await waitUntil(async () => (await previewItems.count()) === keyCount, `the preview does not list ${keyCount} keys`);
}

/** Opens the Export menu, and returns its entry `label`. */
export async function getExportEntry(scope, label) {
  await scope.locator(".hc-menu-button:visible").first().click();
  return scope.locator(".hc-menu:visible").getByText(label, { exact: true });
}

export const getVerdictText = (scope) => scope.locator(".hc-verdict").first().innerText();

const AXE_SOURCE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Returns each axe-core violation as its rule id and the offending elements. */
export async function findAxeViolations(page) {
  await page.evaluate(AXE_SOURCE);
  const { violations } = await page.evaluate(() => window.axe.run({ rules: { "target-size": { enabled: true } } }));
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 120)).join(" | ")}`);
}

/** Clicks `control`, saves the resulting download, and returns its path. */
export async function saveDownload(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  const path = join(createTemporaryDirectory(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Dispatches the drag events that drop the files and directories at `paths` on the window. */
export async function dropPaths(page, paths) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 5, y: 5, data });
  }
}

export async function dropAndWait(page, paths) {
  await dropPaths(page, paths);
  return waitForResult(page);
}

/** Starts a CORS-enabled server that records the URL of every request in `requestedUrls`. */
export async function startRecordingServer(t) {
  const requestedUrls = [];
  const recordRequest = (request, response) => {
    requestedUrls.push(request.url);
    response.writeHead(200, { "content-type": "text/javascript" }).end();
  };
  const server = await startServer({ "/": recordRequest }, { "access-control-allow-origin": "*" });
  t.after(server.close);
  return { url: server.url, requestedUrls };
}

/** Runs in a worker. Requests `url` through each API, and returns the names of those that succeeded. */
export async function attemptRequests(url) {
  const senders = {
    fetch: () => fetch(url),
    import: () => import(url),
    importScripts: () => importScripts(url),
    XMLHttpRequest() {
      const request = new XMLHttpRequest();
      request.open("GET", url, false);
      request.send();
    },
  };
  const results = await Promise.allSettled(Object.values(senders).map(async (sendRequest) => sendRequest()));
  return Object.keys(senders).filter((_, index) => results[index].status === "fulfilled");
}
