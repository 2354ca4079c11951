// The install routes that build from source. They use the last commit, and take minutes each: `make test-install`.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createTemporaryDirectory, repositoryRoot, SDK_PAIR_PATHS } from "../support/cases.mjs";
import { getVerdictInNode, runProgram } from "../support/install.mjs";

const repositoryUrl = pathToFileURL(repositoryRoot).href;
const commit = runProgram(repositoryRoot, "git", "rev-parse", "HEAD");

// Each route must use its default directories and flags, as it does for a user.
delete process.env.CARGO_TARGET_DIR;
delete process.env.MAKEFLAGS;
delete process.env.QUICK;

function getCommandVerdict(directory) {
  return JSON.parse(runProgram(directory, join(directory, "bin/handoff-check"), "--json", ...SDK_PAIR_PATHS)).verdict;
}

test("npm install from a git URL builds a working package", () => {
  const projectDirectory = createTemporaryDirectory();
  writeFileSync(join(projectDirectory, "package.json"), "{}");
  runProgram(projectDirectory, "npm", "install", `git+${repositoryUrl}#${commit}`);
  assert.equal(getVerdictInNode(projectDirectory, SDK_PAIR_PATHS), "verified");
});

test("cargo install from a git URL builds a working command", () => {
  const directory = createTemporaryDirectory();
  runProgram(
    directory,
    "cargo",
    "install",
    "--locked",
    "--root",
    ".",
    "--git",
    repositoryUrl,
    "--rev",
    commit,
    "handoff-check",
  );
  assert.equal(getCommandVerdict(directory), "verified");
});

test("the crate from cargo package builds a working command", () => {
  const directory = createTemporaryDirectory();
  runProgram(
    repositoryRoot,
    "cargo",
    "package",
    "--locked",
    "--no-verify",
    ...["--package", "handoff-check", "--package", "handoff-check-primitives"],
    "--target-dir",
    directory,
  );
  const crateFileNames = readdirSync(join(directory, "package")).filter((name) => name.endsWith(".crate"));
  for (const name of crateFileNames) runProgram(directory, "tar", "-xzf", join("package", name));
  const [mainPath, primitivesPath] = crateFileNames.sort().map((name) => join(directory, name.replace(/\.crate$/, "")));
  const patch = `patch.crates-io.handoff-check-primitives.path=${JSON.stringify(primitivesPath)}`;
  runProgram(directory, "cargo", "install", "--root", ".", "--path", mainPath, "--config", patch);
  assert.equal(getCommandVerdict(directory), "verified");
});
