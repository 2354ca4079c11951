import { CheckError } from "../error.ts";
import { getByteCount } from "../shared/file-input.ts";
import { type FileInput, toWorkerFile } from "./files.ts";

const MAX_NAMED_FILES = 3;

/** A failed allocation in the wasm module executes `unreachable`. The other texts are the JavaScript engines'. */
const OUT_OF_MEMORY_PATTERN =
  /unreachable|out of memory|memory limit|allocation failed|allocate|invalid (string|array|typed array) length/i;

/** The worker stopped for `reason`, while it checked `inputFiles`. */
export class CrashError extends CheckError {
  readonly reason: string;

  constructor(reason: string, inputFiles: FileInput[] = []) {
    const activity = inputFiles.length > 0 ? ` while checking ${describeFiles(inputFiles)}` : "";
    const explanation = OUT_OF_MEMORY_PATTERN.test(reason)
      ? `The verifier ran out of memory${activity}. Close other tabs or programs, check fewer files at once,`
      : `The verifier stopped unexpectedly (${reason})${activity}. Check again. If it stops again, check fewer files at once,`;
    super("could_not_run", `${explanation} or use the handoff-check command. This says nothing about the evidence.`);
    this.reason = reason;
  }
}

/** Lists the largest of `files`, with their sizes. */
function describeFiles(files: FileInput[]): string {
  const largestFiles = files
    .map(toWorkerFile)
    .map(({ name, content }) => ({ name, byteCount: getByteCount(content) }))
    .sort((left, right) => right.byteCount - left.byteCount)
    .slice(0, MAX_NAMED_FILES)
    .map(({ name, byteCount }) => `${name} (${formatSize(byteCount)})`);
  const list = new Intl.ListFormat("en").format(largestFiles);
  if (files.length <= MAX_NAMED_FILES) return list;
  return `${files.length.toLocaleString("en")} files, of which the largest are ${list}`;
}

function formatSize(byteCount: number): string {
  return byteCount < 1e6 ? `${Math.ceil(byteCount / 1e3)} kB` : `${(byteCount / 1e6).toFixed(1)} MB`;
}
