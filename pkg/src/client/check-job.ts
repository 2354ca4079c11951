// Sends the files and options of one check or comparison to the workers.
import { CheckError, createCancelledError, toCheckError } from "../error.ts";
import type { CheckOptions, FileOption } from "../options.ts";
import type { SizedFile, WorkerRequest } from "../protocol/messages.ts";
import { isFileInput } from "../shared/file-input.ts";
import { prefetchBlobs } from "../shared/prefetch.ts";
import { createYielder } from "../shared/scheduler.ts";
import { CrashError } from "./crash-error.ts";
import { copyFiles, type FileInput, measureFiles, toWorkerFiles } from "./files.ts";
import { recordCheckedFiles, startHelpers, terminateHelpers } from "./helpers.ts";
import type { WorkerClient } from "./worker-client.ts";

const MAX_FILES_PER_BATCH = 200;
/** Reading a small Blob costs far more than copying it, so the caller's thread reads it once for all workers. */
const SHARED_PREFETCH_LIMITS = { fileBytes: 1 << 20, totalBytes: 64 << 20 };

type CheckRequest = Extract<WorkerRequest, { type: "check" }>;
type ProgressCallback = CheckOptions["onProgress"];

interface HelperShare {
  helper: WorkerClient;
  files: SizedFile[];
}

/** A request without the members that the job adds. */
export type RequestBase =
  Omit<CheckRequest, "options" | "helperResults"> | Omit<Extract<WorkerRequest, { type: "compare" }>, "options">;

/**
 * Copies the lists of `options`, and returns the job that sends them with `files`. The job takes a client that may
 * still be starting, so that its helpers start at the same time.
 */
export function createFilesJob<Result>(files: FileInput[], options: CheckOptions, requestBase: RequestBase) {
  const convertOptions = snapshotOptions(options);
  const { signal } = options;
  return async (client: WorkerClient, onProgress?: ProgressCallback): Promise<Result> => {
    const sizedFiles = await measureFiles(files, signal);
    const helpers = requestBase.type === "check" ? startHelpers(client, files, sizedFiles) : [];
    // The wasm module never yields, so the only way to cancel it is to terminate the worker.
    const handleAbort = () => {
      client.terminate(createCancelledError(signal?.reason));
      terminateHelpers(helpers);
    };
    try {
      // The files are copied while the workers start.
      const clientFiles = await copyFiles(sizedFiles, signal);
      if (helpers.length > 0) await prefetchBlobs(clientFiles, SHARED_PREFETCH_LIMITS, signal);
      const shares: HelperShare[] = [];
      for (const helper of helpers) shares.push({ helper, files: await copyFiles(clientFiles, signal) });
      await client.ready;
      if (signal?.aborted) throw createCancelledError(signal.reason);
      signal?.addEventListener("abort", handleAbort);
      const request = { ...requestBase, options: await convertOptions() };
      await sendFiles(client, clientFiles);
      if (request.type === "compare") return (await client.sendRequest(request, onProgress)) as Result;
      const helperResults = helpers.length > 0 ? await runShares(client, shares, onProgress) : undefined;
      recordCheckedFiles(client, files);
      // After shares, little work remains, and its progress would start from zero again.
      const onCheckProgress = helperResults ? undefined : onProgress;
      const buffers = helperResults?.map(({ buffer }) => buffer);
      return (await client.sendRequest({ ...request, helperResults }, onCheckProgress, buffers)) as Result;
    } catch (error) {
      throw error instanceof CrashError ? new CrashError(error.reason, files) : error;
    } finally {
      signal?.removeEventListener("abort", handleAbort);
      terminateHelpers(helpers);
    }
  };
}

/** Resolves to the results of the helpers that succeeded. `client` does the work of any other during the check. */
async function runShares(
  client: WorkerClient,
  shares: HelperShare[],
  onProgress: ProgressCallback,
): Promise<Uint8Array<ArrayBuffer>[]> {
  const count = shares.length + 1;
  const runHelper = async ({ helper, files }: HelperShare, helperIndex: number) => {
    await helper.ready;
    await sendFiles(helper, files);
    return (await helper.sendRequest({ type: "share", index: helperIndex + 1, count })) as Uint8Array<ArrayBuffer>;
  };
  const [, outcomes] = await Promise.all([
    client.sendRequest({ type: "share", index: 0, count }, onProgress),
    Promise.allSettled(shares.map(runHelper)),
  ]);
  return outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
}

function snapshotOptions(options: CheckOptions): () => Promise<CheckRequest["options"]> {
  const wasmOptions = {
    pinnedKeys: [...(options.keys ?? [])],
    knownKeys: [...(options.knownKeys ?? [])],
    redact: options.redact ?? false,
    keyNames: [...(options.keyNames ?? [])],
    caseId: options.case ?? undefined,
    isSingleCase: options.singleCase ?? false,
  };
  if (wasmOptions.isSingleCase && wasmOptions.caseId !== undefined) {
    throw new CheckError("invalid_argument", 'The options "case" and "singleCase" exclude each other.');
  }
  const keyFiles = listOptionFiles(options.keyFile, "keyFile");
  const baselineFiles = listOptionFiles(options.baseline, "baseline");
  const witnessFiles = [...(options.witness ?? [])];
  return async () => ({
    ...wasmOptions,
    keyFiles: await toWorkerFiles(keyFiles),
    baselineFiles: await toWorkerFiles(baselineFiles),
    witnessFiles: await toWorkerFiles(witnessFiles),
  });
}

function listOptionFiles(value: FileOption | undefined, defaultName: string): FileInput[] {
  if (value === undefined || value === null) return [];
  if (isFileInput(value)) return [value];
  return [{ name: defaultName, bytes: typeof value === "string" ? new Blob([value]) : value }];
}

/** Transfers `files` to `client`, in batches small enough to post without blocking the caller's thread. */
async function sendFiles(client: WorkerClient, files: SizedFile[]): Promise<void> {
  const yieldIfDue = createYielder();
  try {
    for (let startIndex = 0; startIndex < files.length; startIndex += MAX_FILES_PER_BATCH) {
      const batch = files.slice(startIndex, startIndex + MAX_FILES_PER_BATCH);
      const buffers = batch.flatMap(({ content }) =>
        ArrayBuffer.isView(content) ? [content.buffer as ArrayBuffer] : [],
      );
      client.postNotification({ type: "files", files: batch }, buffers);
      await yieldIfDue();
    }
  } catch (error) {
    // Otherwise the batches already sent would be included in the next check.
    client.terminate(toCheckError(error));
    throw error;
  }
}
