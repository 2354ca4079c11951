// Measures the record listing, search, CSV and `diff` through the JavaScript API and the command.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { commandPath } from "../tests/support/cases.mjs";

export const FEATURE_NAMES = ["records", "search", "csv", "diff"] as const;
export type FeatureName = (typeof FEATURE_NAMES)[number];

/** Returns the duration in milliseconds of one run of the command. `diff` compares the files with themselves. */
export function measureCommandFeature(featureName: FeatureName, paths: string[]): number {
  const directory = dirname(paths[0] ?? "");
  const commandArguments = {
    records: ["records", "--format", "jsonl", ...paths],
    search: ["records", "--search", "no such text", ...paths],
    csv: ["records", "--format", "csv", ...paths],
    diff: ["diff", "--json", directory, directory],
  }[featureName];
  const startTime = performance.now();
  assert.equal(spawnSync(commandPath, commandArguments, { stdio: "ignore" }).status, 0, featureName);
  return performance.now() - startTime;
}

/** Runs in Chromium, and is serialized as source. Each feature includes its check. */
export async function measureApiFeature(urls: string[], featureName: FeatureName): Promise<number> {
  const moduleUrl = "/pkg/index.js";
  const { diff, exportRecords, listRecords }: typeof import("handoff-check") = await import(moduleUrl);
  const files = await Array.fromAsync(urls, (url) => window.downloadFile(url));
  const startTime = performance.now();
  await {
    records: () => listRecords(files),
    search: () => listRecords(files, { search: "no such text" }),
    csv: () => exportRecords(files, { format: "csv" }),
    diff: () => diff(files, files),
  }[featureName]();
  return performance.now() - startTime;
}

/** Runs in Chromium. Returns the durations of a first check, one with a pinned key, and one with an added file. */
export async function measureRechecks(urls: string[]): Promise<number[]> {
  const moduleUrl = "/pkg/index.js";
  const { check }: typeof import("handoff-check") = await import(moduleUrl);
  const files = await Array.fromAsync(urls, (url) => window.downloadFile(url));
  const addedFile = { name: "note.txt", bytes: new TextEncoder().encode("A note") };
  const checks = [
    () => check(files),
    () => check(files, { keys: ["ab".repeat(32)] }),
    () => check([...files, addedFile]),
  ];
  return Array.fromAsync(checks, async (runCheck) => {
    const startTime = performance.now();
    await runCheck();
    return performance.now() - startTime;
  });
}
