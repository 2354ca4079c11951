// Builds Sanning's TypeScript verifier from its source distribution. Run as a script, it prints the directory.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const REFERENCE_VERSION = "0.19.1";
const REFERENCE_DIRECTORY = join(import.meta.dirname, `../target/sanning-proof-${REFERENCE_VERSION}`);

/**
 * Builds the reference unless it is cached, and returns its directory. There, ts/dist/index.js exports its API and
 * `unzipSync`, because the reference cannot read zips.
 */
export function buildReference(): string {
  const [sourceDirectory, bundlePath] = [
    join(REFERENCE_DIRECTORY, "ts"),
    join(REFERENCE_DIRECTORY, "ts/dist/index.js"),
  ];
  if (existsSync(bundlePath)) return REFERENCE_DIRECTORY;
  const runProgram = (cwd: string, program: string, ...programArguments: string[]) =>
    execFileSync(program, programArguments, { cwd, stdio: ["ignore", 2, 2] });
  mkdirSync(REFERENCE_DIRECTORY, { recursive: true });
  const pipArguments = [
    "download",
    "--quiet",
    "--no-deps",
    "--no-binary",
    "sanning-proof",
    `sanning-proof==${REFERENCE_VERSION}`,
  ];
  runProgram(REFERENCE_DIRECTORY, "python3", "-m", "pip", ...pipArguments);
  runProgram(REFERENCE_DIRECTORY, "tar", "xzf", `sanning_proof-${REFERENCE_VERSION}.tar.gz`, "--strip-components=1");
  runProgram(sourceDirectory, "npm", "pkg", "delete", "devDependencies");
  runProgram(sourceDirectory, "npm", "install", "--silent", "--ignore-scripts", "--no-package-lock", "fflate");
  const entryPath = join(sourceDirectory, "entry.js");
  writeFileSync(entryPath, 'export * from "./src/index.ts";\nexport { unzipSync } from "fflate";\n');
  buildSync({
    entryPoints: [entryPath],
    outfile: bundlePath,
    bundle: true,
    minify: true,
    format: "esm",
    logLevel: "error",
  });
  return REFERENCE_DIRECTORY;
}

if (import.meta.main) console.log(buildReference());
