// Builds one module of wasm-pack.toml, with its JavaScript bindings and their declarations.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { parse } from "smol-toml";

const CONFIG_PATH = "wasm-pack.toml";
const TARGET = "wasm32-unknown-unknown";

/** The tables of wasm-pack.toml that Cargo ignores. */
type WasmConfig = {
  module: Record<string, { package: string; "cargo-arguments"?: string[]; budget?: number }>;
  "wasm-opt": { arguments: string[] };
};

const [moduleName = "", outputDirectory, modeFlag] = process.argv.slice(2);
const config = parse(readFileSync(CONFIG_PATH, "utf8")) as WasmConfig;
const moduleConfig = config.module[moduleName];
if (!moduleConfig || !outputDirectory) {
  const moduleNames = Object.keys(config.module).join("|");
  throw new Error(`Usage: node scripts/build-wasm.ts ${moduleNames} OUTPUT_DIRECTORY [--quick|--release]`);
}
const isQuick = modeFlag === "--quick";
const profile = isQuick ? "wasm-quick" : "wasm";

// Node does not pass on the file descriptors of `make --jobs`, so Cargo could not use its jobserver.
delete process.env.MAKEFLAGS;
delete process.env.MFLAGS;

// These variables would override the `rustflags` of wasm-pack.toml.
const { RUSTFLAGS: _flags, CARGO_ENCODED_RUSTFLAGS: _encodedFlags, ...environment } = process.env;

/** Runs `program`, and exits with its status if it fails. */
function runCommand(program: string, ...commandArguments: string[]): void {
  const { status, error } = spawnSync(program, commandArguments, { stdio: "inherit", env: environment });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

function queryRustc(...commandArguments: string[]): string {
  return execFileSync("rustc", commandArguments, { encoding: "utf8" }).trim();
}

/** Returns the flags that make the source paths in panic messages independent of the build directory. */
function getRemapFlags(): string[] {
  const commitHash = queryRustc("-vV").match(/commit-hash: (\w+)/)?.[1];
  if (!commitHash) throw new Error("The output of `rustc -vV` has no commit-hash.");
  return [
    [process.cwd(), "."],
    [process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "/cargo"],
    [join(queryRustc("--print", "sysroot"), "lib/rustlib/src/rust"), `/rustc/${commitHash}`],
  ].map(([prefix, replacement]) => `--remap-path-prefix=${prefix}=${replacement}`);
}

/** Prints the gzipped size of `wasmPath`, and exits if it exceeds `budgetBytes`. */
function checkSizeBudget(wasmPath: string, budgetBytes: number | undefined): void {
  const gzipBytes = gzipSync(readFileSync(wasmPath), { level: 9 }).length;
  console.log(`${moduleName}.wasm: ${gzipBytes} bytes gzipped${budgetBytes ? `, of a budget of ${budgetBytes}` : ""}`);
  if (budgetBytes !== undefined && gzipBytes > budgetBytes) {
    console.error(`${moduleName}.wasm is ${gzipBytes - budgetBytes} bytes over the budget in ${CONFIG_PATH}.`);
    process.exit(1);
  }
}

if (!existsSync(queryRustc("--print", "target-libdir", "--target", TARGET))) {
  runCommand("rustup", "target", "add", TARGET);
}

// The flags contain the working directory, so with them a copied target directory is rebuilt from scratch.
const remapFlags = isQuick ? [] : getRemapFlags();
// One package per command: Cargo would otherwise unify features, and enable `lab` in the verifier.
runCommand(
  "cargo",
  ...["build", "--locked", "--package", moduleConfig.package, "--target", TARGET, "--profile", profile],
  ...(moduleConfig["cargo-arguments"] ?? []),
  ...["--config", CONFIG_PATH, "--config", `target.${TARGET}.rustflags=${JSON.stringify(remapFlags)}`],
);
const compiledPath = join("target", TARGET, profile, `${moduleConfig.package.replaceAll("-", "_")}.wasm`);
runCommand(
  "cargo",
  ...["run", "--locked", "--quiet", "--package", "xtask", "--profile", "xtask"],
  ...["--", compiledPath, outputDirectory, moduleName],
);

const bindgenOutputPath = join(outputDirectory, `${moduleName}_bg.wasm`);
if (!isQuick) {
  const wasmOptArguments = [bindgenOutputPath, "--output", bindgenOutputPath, ...config["wasm-opt"].arguments];
  runCommand("node_modules/.bin/wasm-opt", ...wasmOptArguments);
  checkSizeBudget(bindgenOutputPath, moduleConfig.budget);
}
renameSync(bindgenOutputPath, join(outputDirectory, `${moduleName}.wasm`));
