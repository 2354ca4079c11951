// Prints the tables of docs/performance.md: node bench/run.ts [--runs N] [reference] [WORKLOAD…] [features] [timeline]
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { repositoryRoot } from "../tests/support/cases.mjs";
import { FEATURE_NAMES, measureCommandFeature } from "./features.ts";
import type { Measurement } from "./in-page.ts";
import {
  type BenchmarkInput,
  COMPARISON_INPUTS,
  createInput,
  FEATURE_INPUTS,
  PAIR_INPUT,
  PRODUCTION_INPUT,
  TIMELINE_INPUTS,
  WORKLOADS,
} from "./inputs.ts";
import { type InterfaceName, startRunner } from "./interfaces.ts";

const { values: options, positionals: selectedNames } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "3" } },
});
await using runner = await startRunner();

const isSelected = (name: string) => selectedNames.length === 0 || selectedNames.includes(name);
const formatInteger = (value: number) => Math.round(value).toLocaleString("en");
const formatRatio = (ratio: number) => `${ratio.toFixed(ratio < 3 ? 2 : 1)}x`;
const printRow = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

function printTableHeader(...headings: string[]): void {
  console.log();
  printRow(...headings);
  console.log(`|---${"|--:".repeat(headings.length - 1)}|`);
}

function getLongestTaskMs(measurements: Measurement[]): number {
  return Math.max(...measurements.map(({ longestTaskMs = 0 }) => longestTaskMs));
}

/**
 * Returns the median run of each interface in `names`, with the longest task of any of its runs. The interfaces are
 * interleaved, so that a drift in machine speed affects all of them equally.
 */
async function measureMedians<Name extends InterfaceName>(
  input: BenchmarkInput,
  names: Name[],
  runCount = Number(options.runs),
): Promise<Record<Name, Measurement>> {
  const paths = input.getPaths();
  const series = names.map((name) => ({ name, runs: [] as Measurement[] }));
  for (let runIndex = 0; runIndex < runCount; runIndex++) {
    for (const { name, runs } of series) {
      const measurement = await runner.interfaces[name](paths);
      assert.equal(measurement.verdict, input.expectedVerdict, `${input.name} through ${name}`);
      runs.push(measurement);
    }
  }
  const medians = series.map(({ name, runs }) => {
    const median = runs.toSorted((left, right) => left.durationMs - right.durationMs)[Math.floor(runCount / 2)];
    return [name, { ...median, longestTaskMs: getLongestTaskMs(runs) }];
  });
  return Object.fromEntries(medians);
}

async function printReferenceComparison(): Promise<void> {
  printTableHeader("Input", "Reference, ms", "`check()`, ms", "Ratio", "Page loaded, ms", "Ratio");
  for (const input of COMPARISON_INPUTS) {
    // On generated inputs the reference runs once, since it is slow. `check` runs before and after it, to cancel drift.
    const { check: checkBefore } = await measureMedians(input, ["check"]);
    const { reference } = await measureMedians(input, ["reference"], input.size ? 1 : undefined);
    const { check: checkAfter } = await measureMedians(input, ["check"]);
    const checkMs = (checkBefore.durationMs + checkAfter.durationMs) / 2;
    const { loaded } = await measureMedians(input, ["loaded"]);
    const cells = [checkMs, loaded.durationMs].flatMap((durationMs) => [
      formatInteger(durationMs),
      formatRatio(reference.durationMs / durationMs),
    ]);
    printRow(input.name, formatInteger(reference.durationMs), ...cells);
  }
}

/** Prints the row of `input`, and returns the measurement of `check()`. */
async function printInterfaceRow(input: BenchmarkInput): Promise<Measurement> {
  const medians = await measureMedians(input, ["check", "page", "element", "node", "command", "oneThread"]);
  const longestTaskMs = getLongestTaskMs(Object.values(medians));
  printRow(
    input.name,
    ...Object.values(medians).map(({ durationMs }) => formatInteger(durationMs)),
    formatRatio(medians.page.durationMs / medians.check.durationMs),
    formatInteger(Number(medians.check.memoryBytes) / 2 ** 20),
    longestTaskMs ? formatInteger(longestTaskMs) : "none",
  );
  return medians.check;
}

/** Returns the median of each value that `measureValues` resolves to. */
async function measureMedianValues(measureValues: () => Promise<number[]>): Promise<number[]> {
  const runs = await Array.fromAsync({ length: Number(options.runs) }, measureValues);
  const getMedian = (values: number[]) => values.sort((left, right) => left - right)[values.length >> 1] ?? Number.NaN;
  return (runs[0] ?? []).map((_, index) => getMedian(runs.map((values) => values[index] ?? Number.NaN)));
}

async function printFeatureTables(): Promise<void> {
  printTableHeader("Input", "First check, ms", "With a pinned key", "With an added file");
  for (const input of FEATURE_INPUTS) {
    const [firstMs = Number.NaN, ...laterMs] = await measureMedianValues(() =>
      runner.measureRechecks(input.getPaths()),
    );
    const formatRecheck = (durationMs: number) =>
      `${formatInteger(durationMs)} (${formatInteger((100 * durationMs) / firstMs)}%)`;
    printRow(input.name, formatInteger(firstMs), ...laterMs.map(formatRecheck));
  }
  printTableHeader("API / command, ms", ...FEATURE_NAMES);
  for (const input of [PAIR_INPUT, ...FEATURE_INPUTS]) {
    const paths = input.getPaths();
    const cells = await Array.fromAsync(FEATURE_NAMES, async (name) => {
      const measureBoth = async () => [await runner.measureFeature(name, paths), measureCommandFeature(name, paths)];
      return (await measureMedianValues(measureBoth)).map(formatInteger).join(" / ");
    });
    printRow(input.name, ...cells);
  }
}

console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, Chromium ${runner.browserVersion}, Node ${process.version}.`,
);
for (const name of ["sanning.wasm", "verifier.wasm", "lab.wasm"]) {
  const gzipBytes = gzipSync(readFileSync(join(repositoryRoot, "pkg/dist", name)), { level: 9 }).length;
  console.log(`${name} is ${formatInteger(gzipBytes)} bytes gzipped.`);
}
console.log(`Times are medians of ${options.runs}.`);
if (isSelected("reference")) await printReferenceComparison();

printTableHeader(
  ...["Input", "`check()`", "Page", "Element", "Node", "Command", "On one thread"],
  ...["Page / `check()`", "Memory, MiB", "Task over 50 ms"],
);
if (isSelected("cases")) for (const input of [PAIR_INPUT, PRODUCTION_INPUT]) await printInterfaceRow(input);
const scalingResults = [];
for (const workload of WORKLOADS.filter(({ name }) => isSelected(name))) {
  const smallResult = await printInterfaceRow(createInput(workload, workload.size));
  const largeResult = await printInterfaceRow(createInput(workload, workload.size * 10));
  scalingResults.push({ workload, smallResult, largeResult });
}

printTableHeader("Ten times the input", "Time", "Memory", "Report size", "Time per added unit, µs");
for (const { workload, smallResult, largeResult } of scalingResults) {
  const growthRatios = (["durationMs", "memoryBytes", "reportLength"] as const).map((metric) =>
    formatRatio(Number(largeResult[metric]) / Number(smallResult[metric])),
  );
  const microsecondsPerUnit = (1000 * (largeResult.durationMs - smallResult.durationMs)) / (workload.size * 9);
  printRow(`${workload.name}, in ${workload.unit}`, ...growthRatios, formatInteger(microsecondsPerUnit));
}

if (isSelected("features")) await printFeatureTables();

if (isSelected("timeline")) {
  printTableHeader("Input", "Check", "Open the timeline", "Hash once", "Search", "CSV", "Scrolling task over 50 ms");
  for (const input of TIMELINE_INPUTS) {
    const { checkMs, openMs, hashingMs, searchMs, csvMs, longestScrollTaskMs } = await runner.measureTimeline(
      input.getPaths(),
    );
    const durations = [checkMs, openMs, hashingMs, searchMs, csvMs].map(formatInteger);
    printRow(input.name, ...durations, longestScrollTaskMs ? formatInteger(longestScrollTaskMs) : "none");
  }
}
