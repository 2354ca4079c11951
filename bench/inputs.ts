// The benchmark's inputs, which the crate's examples generate in target/bench.
import { execFileSync } from "node:child_process";
import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Verdict } from "handoff-check";
import { getCasePaths, listPaths, repositoryRoot } from "../tests/support/cases.mjs";

const INPUT_DIRECTORY = join(repositoryRoot, "target/bench");

interface Workload {
  name: string;
  /** The unit of `size`. */
  unit: string;
  size: number;
  expectedVerdict: Verdict;
  /** The Cargo example that generates it. */
  example: "write_case" | "write_unsigned" | "write_graph";
}

export interface BenchmarkInput {
  name: string;
  /** 0 for an input that is not generated. */
  size: number;
  expectedVerdict: Verdict;
  /** Generates the files if they do not exist, and returns their paths. */
  getPaths(): string[];
}

const RECORD_DEFAULTS = { unit: "records", size: 2000, expectedVerdict: "verified", example: "write_case" } as const;
const UNSIGNED_DEFAULTS = { expectedVerdict: "STRUCTURALLY_VALID", example: "write_unsigned" } as const;
const STEPS_WORKLOAD: Workload = { ...RECORD_DEFAULTS, name: "steps" };
const MESSAGES_WORKLOAD: Workload = { ...RECORD_DEFAULTS, name: "messages" };
const RUNS_WORKLOAD: Workload = { ...RECORD_DEFAULTS, name: "runs" };
const CASES_WORKLOAD: Workload = { ...RECORD_DEFAULTS, name: "cases", unit: "cases", size: 500 };

/** Each workload is measured at `size` and at ten times `size`. */
export const WORKLOADS: Workload[] = [
  STEPS_WORKLOAD,
  MESSAGES_WORKLOAD,
  RUNS_WORKLOAD,
  { ...RECORD_DEFAULTS, name: "keys" },
  { ...RECORD_DEFAULTS, name: "failing", expectedVerdict: "failed" },
  { ...RECORD_DEFAULTS, name: "archive" },
  CASES_WORKLOAD,
  { ...RECORD_DEFAULTS, name: "huge-logs", unit: "MiB", size: 20 },
  { ...UNSIGNED_DEFAULTS, name: "graph", unit: "nodes", size: 10_000 },
  { name: "signed-graph", unit: "receipts", size: 100, expectedVerdict: "FULLY_REPLAYABLE", example: "write_graph" },
  { ...UNSIGNED_DEFAULTS, name: "case-bundle", unit: "entries", size: 5000 },
];

function generateFiles({ name, example }: Workload, size: number, outputDirectory: string): void {
  // Write to a temporary directory and rename it, so that an interrupted run leaves no incomplete input.
  const temporaryDirectory = `${outputDirectory}.partial`;
  rmSync(temporaryDirectory, { recursive: true, force: true });
  const exampleArguments =
    example === "write_graph" ? [temporaryDirectory, `${size}`] : [name, `${size}`, temporaryDirectory];
  const cargoArguments = [
    "run",
    "--locked",
    "--quiet",
    "--release",
    "--features",
    "graph-writer",
    "--example",
    example,
  ];
  execFileSync("cargo", [...cargoArguments, "--", ...exampleArguments], {
    cwd: repositoryRoot,
    stdio: ["ignore", "ignore", "inherit"],
  });
  renameSync(temporaryDirectory, outputDirectory);
}

export function createInput(workload: Workload, size: number): BenchmarkInput {
  const name = `${workload.name}-${size}`;
  const directory = join(INPUT_DIRECTORY, name);
  const getPaths = () => {
    if (!existsSync(directory)) generateFiles(workload, size, directory);
    return listPaths(directory);
  };
  return { name, size, expectedVerdict: workload.expectedVerdict, getPaths };
}

export const PAIR_INPUT: BenchmarkInput = {
  name: "pair-round-trip",
  size: 0,
  expectedVerdict: "verified",
  getPaths: () => getCasePaths("pair-round-trip"),
};

/** A production of 230 packs. */
export const PRODUCTION_INPUT = createInput(CASES_WORKLOAD, 115);

/** The inputs on which the reference verifier is measured too. */
export const COMPARISON_INPUTS: BenchmarkInput[] = [
  createInput(STEPS_WORKLOAD, 20_000),
  createInput(STEPS_WORKLOAD, 2000),
  createInput(MESSAGES_WORKLOAD, 400),
  PAIR_INPUT,
];

/** The inputs on which a second check, the record listing, search, CSV and `diff` are measured. */
export const FEATURE_INPUTS = [
  PRODUCTION_INPUT,
  createInput(STEPS_WORKLOAD, 20_000),
  createInput(RUNS_WORKLOAD, 20_000),
];

/** The inputs on which the timeline is measured. */
export const TIMELINE_INPUTS = [20_000, 200_000].map((size) => createInput(STEPS_WORKLOAD, size));
