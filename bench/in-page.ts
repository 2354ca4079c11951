// Functions that run in Chromium. Each is serialized as source, so it cannot reference anything outside itself.
import type { Report } from "handoff-check";

export interface Measurement {
  verdict: string;
  durationMs: number;
  longestTaskMs?: number;
  memoryBytes?: number;
  reportLength?: number;
}

/** The exports of the bundle that `buildReference` writes. */
interface ReferenceModule {
  readCase(packs: { ref: string; bundle: unknown; content: Map<string, Uint8Array> }[]): Promise<{ verdict: string }>;
  unzipSync(bytes: Uint8Array): Record<string, Uint8Array>;
}

declare global {
  interface Window {
    downloadFile(url: string): Promise<{ name: string; bytes: Uint8Array<ArrayBuffer> }>;
    finishMeasurement(startTime: number, verdict: string): Promise<Measurement>;
    /** Resolves when the frame that displays a report has been painted. */
    paintedReport: Promise<Report>;
    /** The time of the last `change` event. */
    selectionTime: number;
  }
}

/** Runs before any script of the page. */
export function installHelpers(): void {
  const longTasks: PerformanceEntry[] = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: "longtask" });

  window.downloadFile = async (url) => ({
    name: url.slice(url.lastIndexOf("/") + 1),
    bytes: await (await fetch(url)).bytes(),
  });

  window.finishMeasurement = async (startTime, verdict) => {
    const durationMs = performance.now() - startTime;
    // The observer reports a task only after it has ended.
    await new Promise((resolve) => setTimeout(resolve, 200));
    const taskDurations = longTasks.filter((task) => task.startTime >= startTime).map((task) => task.duration);
    return { verdict, durationMs, longestTaskMs: Math.max(0, ...taskDurations) };
  };

  window.paintedReport = new Promise((resolve, reject) => {
    addEventListener("handoff-report", ({ detail }) => requestAnimationFrame(() => setTimeout(resolve, 0, detail)));
    addEventListener("handoff-error", ({ detail }) => reject(new Error(detail.message)));
  });
  addEventListener("change", () => Object.assign(window, { selectionTime: performance.now() }), true);
}

/** Includes downloading and compiling the wasm and starting the worker, unless the page has already done so. */
export async function measureCheck(urls: string[], moduleUrl: string): Promise<Measurement> {
  const { check, kernelMemory }: typeof import("handoff-check") = await import(moduleUrl);
  const files = await Array.fromAsync(urls, (url) => window.downloadFile(url));
  await new Promise((resolve) => setTimeout(resolve));
  const startTime = performance.now();
  const report = await check(files);
  const measurement = await window.finishMeasurement(startTime, report.verdict);
  return { ...measurement, memoryBytes: kernelMemory(), reportLength: JSON.stringify(report).length };
}

/** The reference does less work than `check`: it has no zip checksums, resource limits or duplicate-key detection. */
export async function measureReference(urls: string[]): Promise<Measurement> {
  const moduleUrl = "/reference/index.js";
  const { readCase, unzipSync }: ReferenceModule = await import(moduleUrl);
  const files = await Array.fromAsync(urls, (url) => window.downloadFile(url));
  const startTime = performance.now();
  const packs = files.map(({ name, bytes }) => {
    const { "bundle.json": bundle, ...logs } = unzipSync(bytes);
    const content = new Map(
      Object.entries(logs).map(([path, log]) => [path.slice("logs/".length, -".json".length), log]),
    );
    return { ref: name, bundle: JSON.parse(new TextDecoder().decode(bundle)), content };
  });
  return window.finishMeasurement(startTime, (await readCase(packs)).verdict);
}

/** Includes downloading the files, which the element does itself. */
export async function measureElement(urls: string[]): Promise<Measurement> {
  const moduleUrl = "/pkg/element.js";
  await import(moduleUrl);
  const startTime = performance.now();
  document.body.appendChild(document.createElement("handoff-check")).setAttribute("src", urls.join(" "));
  return window.finishMeasurement(startTime, (await window.paintedReport).verdict);
}

export async function measurePage(): Promise<Measurement> {
  const { verdict } = await window.paintedReport;
  return window.finishMeasurement(window.selectionTime, verdict);
}
