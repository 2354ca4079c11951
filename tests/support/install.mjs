import { execFileSync } from "node:child_process";

/** Runs `program` in `cwd` and returns its stdout. On failure, the error message includes its output. */
export function runProgram(cwd, program, ...programArguments) {
  try {
    return execFileSync(program, programArguments, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** Checks `paths` with the package installed in `projectDirectory`, and returns the verdict. */
export function getVerdictInNode(projectDirectory, paths) {
  const script = `
    import { readFileSync } from "node:fs";
    import { check } from "handoff-check";
    const files = process.argv.slice(1).map((name) => ({ name, bytes: readFileSync(name) }));
    console.log((await check(files)).verdict);`;
  return runProgram(projectDirectory, process.execPath, "--input-type=module", "--eval", script, ...paths);
}
