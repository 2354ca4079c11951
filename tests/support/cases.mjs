// Test inputs: the cases in tests/cases, the samples in target/samples, and generated workloads.
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readdirSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

export const repositoryRoot = join(import.meta.dirname, "../..");

/** Returns the name, input paths and parsed `expected.json` of each case. */
export function listCases() {
  const directory = join(repositoryRoot, "tests/cases");
  return readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => ({
      name,
      paths: getCasePaths(name),
      expected: JSON.parse(readFileSync(join(directory, name, "expected.json"), "utf8")),
    }));
}

export function listPaths(directory) {
  return readdirSync(directory)
    .sort()
    .map((name) => join(directory, name));
}

export const getCasePaths = (name) =>
  listPaths(join(repositoryRoot, "tests/cases", name)).filter((path) => basename(path) !== "expected.json");
/** Two packs written by Sanning's SDK. */
export const SDK_PAIR_PATHS = getCasePaths("pair-round-trip");
export const getSamplePaths = (name) => listPaths(join(repositoryRoot, "target/samples", name));

/** Reads `paths` recursively into the `{ name, bytes }` objects that `check()` accepts. */
export function readFiles(paths, prefix = "") {
  return paths.flatMap((path) => {
    const name = prefix + basename(path);
    return statSync(path).isFile() ? [{ name, bytes: readFileSync(path) }] : readFiles(listPaths(path), `${name}/`);
  });
}

const temporaryDirectories = new DisposableStack();
process.on("exit", () => temporaryDirectories.dispose());

/** Creates a directory outside the checkout, and removes it when the process exits. */
export function createTemporaryDirectory() {
  return temporaryDirectories.use(mkdtempDisposableSync(join(tmpdir(), "handoff-check-"))).path;
}

/** The executable from the last build. */
export const commandPath = join(
  repositoryRoot,
  readFileSync(join(repositoryRoot, "target/mode"), "utf8").trim() === "quick" ? "target/debug" : "target/release",
  "handoff-check",
);

/** Generates the lab's workload `workloadName` at `size`, and returns the paths of its files. */
export function generateWorkload(workloadName, size) {
  const directory = join(createTemporaryDirectory(), workloadName);
  const cargoArguments = ["run", "--locked", "--quiet", "--release", "--example", "write_case"];
  execFileSync("cargo", [...cargoArguments, "--", workloadName, String(size), directory], { cwd: repositoryRoot });
  return listPaths(directory);
}
