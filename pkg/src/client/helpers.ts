// Extra workers, each of which does one share of a large check and is then terminated.
import { createCancelledError } from "../error.ts";
import type { SizedFile } from "../protocol/messages.ts";
import { isBlob } from "../shared/file-input.ts";
import type { FileInput } from "./files.ts";
import { WorkerClient } from "./worker-client.ts";

/** A share of fewer new bytes than this takes less time than starting its worker. */
const MIN_SHARE_BYTES = 512 << 10;
/** Each worker may hold a copy of the files, so this bounds the memory of all copies. */
const MAX_TOTAL_COPY_BYTES = 512 << 20;
const MAX_SHARE_COUNT = 4;

/** The contents of each worker's latest check. It is only a hint: the worker reuses results by SHA-256. */
const checkedContents = new WeakMap<WorkerClient, WeakSet<object>>();

const getContent = (file: FileInput): object => (isBlob(file) ? file : file.bytes);

export function recordCheckedFiles(client: WorkerClient, files: FileInput[]): void {
  checkedContents.set(client, new WeakSet(files.map(getContent)));
}

/** Returns the number of workers that repay their startup for `files`, including `client`. */
function countShares(client: WorkerClient, files: FileInput[], sizedFiles: SizedFile[]): number {
  let [totalBytes, newBytes] = [0, 0];
  for (const [index, { size }] of sizedFiles.entries()) {
    totalBytes += size;
    if (!checkedContents.get(client)?.has(getContent(files[index] as FileInput))) newBytes += size;
  }
  const limits = [newBytes / MIN_SHARE_BYTES, MAX_TOTAL_COPY_BYTES / (totalBytes || 1), navigator.hardwareConcurrency];
  return Math.max(1, Math.floor(Math.min(...limits, MAX_SHARE_COUNT)) || 1);
}

/** Starts the helpers of `client` for `files`. The caller must pass them to `terminateHelpers`. */
export function startHelpers(client: WorkerClient, files: FileInput[], sizedFiles: SizedFile[]): WorkerClient[] {
  return Array.from({ length: countShares(client, files, sizedFiles) - 1 }, () => new WorkerClient(client.moduleName));
}

export function terminateHelpers(helpers: WorkerClient[]): void {
  for (const helper of helpers) helper.terminate(createCancelledError());
}
