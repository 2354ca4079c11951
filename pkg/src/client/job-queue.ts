// The shared worker and its job queue.
import { createCancelledError, toCheckError } from "../error.ts";
import type { CheckOptions } from "../options.ts";
import type {
  ComparisonFormat,
  ModuleName,
  RenderContext,
  RenderPart,
  RenderResults,
  WorkerFile,
  WorkerRequest,
} from "../protocol/messages.ts";
import type { RecordQuery, RecordResults } from "../protocol/records.ts";
import type { Report } from "../report.ts";
import { isWasmConfigured } from "./assets.ts";
import { createFilesJob } from "./check-job.ts";
import { type FileInput, snapshotFiles, toWorkerFiles } from "./files.ts";
import { WorkerClient } from "./worker-client.ts";

/** Linear memory never shrinks, so an idle worker that has more than this is terminated. */
const MAX_IDLE_MEMORY_BYTES = 256 << 20;

const clients = new Map<ModuleName, WorkerClient>();
/** The client of the latest job. */
let currentClient: WorkerClient | undefined;
let pendingJobCount = 0;
let queueTail: Promise<unknown> = Promise.resolve();
let lastReportId = 0;

function getOrStartClient(moduleName: ModuleName): WorkerClient {
  const existingClient = clients.get(moduleName);
  const client = existingClient && !existingClient.isTerminated ? existingClient : new WorkerClient(moduleName);
  clients.set(moduleName, client);
  return client;
}

/** `currentClient` stays set, so that `getPeakMemory` reports its peak until the next job. */
function releaseIdleMemory(): void {
  const isIdle = pendingJobCount === 0 && currentClient?.retainedReportIds.size === 0;
  if (isIdle && getPeakMemory() > MAX_IDLE_MEMORY_BYTES) currentClient?.terminate(createCancelledError());
}

/**
 * Runs `runJob` after all earlier jobs, with a client that may still be starting. Aborting `signal` rejects
 * immediately, whether or not the job has started.
 */
function enqueueJob<Result>(
  runJob: (client: WorkerClient) => Promise<Result>,
  signal?: AbortSignal,
  moduleName: ModuleName = "verifier",
): Promise<Result> {
  if (signal?.aborted) return Promise.reject(createCancelledError(signal.reason));
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const handleAbort = () => reject(createCancelledError(signal?.reason));
  signal?.addEventListener("abort", handleAbort);
  const queuedClient = getOrStartClient(moduleName);
  pendingJobCount++;
  queueTail = queueTail
    .then(async () => {
      // Jobs that are queued during one startup share its failure. Otherwise each would wait for a timeout of its own.
      if (queuedClient.isTerminated) await queuedClient.ready;
      if (signal?.aborted) return;
      if (moduleName === "verifier") clients.get("sanning")?.terminate(createCancelledError());
      currentClient = getOrStartClient(moduleName);
      resolve(await runJob(currentClient));
    })
    .catch((error: unknown) => reject(toCheckError(error)))
    .finally(() => {
      signal?.removeEventListener("abort", handleAbort);
      pendingJobCount--;
      releaseIdleMemory();
    });
  return promise;
}

/** Whether to try the smaller module first. It declines what it cannot check, so a wrong guess only costs time. */
function shouldTrySanningModule(files: FileInput[], options: CheckOptions): boolean {
  const { keys: _keys, signal: _signal, onProgress: _onProgress, ...otherOptions } = options;
  return (
    !clients.has("verifier") &&
    !isWasmConfigured() &&
    Object.values(otherOptions).every((value) => value === undefined) &&
    files.some((file) => /(\.zip|bundle\.json)$/i.test(file?.name))
  );
}

export async function runCheck(files: Iterable<FileInput>, options: CheckOptions): Promise<Report> {
  const fileSnapshot = snapshotFiles(files);
  const runJob = createFilesJob<Report | undefined>(fileSnapshot, options, { type: "check", reportId: undefined });
  const runWithModule = (moduleName: ModuleName) =>
    enqueueJob((client) => runJob(client, options.onProgress), options.signal, moduleName);
  const report = shouldTrySanningModule(fileSnapshot, options) ? await runWithModule("sanning") : undefined;
  return report ?? ((await runWithModule("verifier")) as Report);
}

/** Checks two deliveries, and resolves to their comparison as `format`. */
export function runComparison(
  oldFiles: Iterable<FileInput>,
  newFiles: Iterable<FileInput>,
  options: CheckOptions,
  format: ComparisonFormat,
): Promise<string> {
  const oldSnapshot = snapshotFiles(oldFiles);
  const requestBase = { type: "compare", oldFileCount: oldSnapshot.length, format } as const;
  const runJob = createFilesJob<string>([...oldSnapshot, ...snapshotFiles(newFiles)], options, requestBase);
  return enqueueJob((client) => runJob(client, options.onProgress), options.signal);
}

/** A report that the worker retains for rendering. */
export interface ReportHandle {
  report: Report;
  /** What was checked, and how. */
  files: readonly FileInput[];
  options: CheckOptions & { signal: AbortSignal };
  renderPart<Part extends RenderPart>(
    part: Part,
    context: RenderContext,
    pageId?: string,
  ): Promise<RenderResults[Part]>;
  queryRecords<Query extends RecordQuery>(query: Query): Promise<RecordResults[Query["part"]]>;
}

/** Runs a check, and retains its report in the worker until `options.signal` aborts. */
export async function runRetainedCheck(
  files: Iterable<FileInput>,
  options: CheckOptions & { signal: AbortSignal },
): Promise<ReportHandle> {
  const reportId = ++lastReportId;
  const fileSnapshot = snapshotFiles(files);
  const runJob = createFilesJob<Report>(fileSnapshot, options, { type: "check", reportId });
  let ownerClient: WorkerClient | undefined;
  options.signal.addEventListener("abort", () => {
    if (!ownerClient || ownerClient.isTerminated) return;
    ownerClient.postNotification({ type: "release", reportId });
    ownerClient.retainedReportIds.delete(reportId);
    releaseIdleMemory();
  });
  const runJobAndSetOwner = async (client: WorkerClient, onProgress?: CheckOptions["onProgress"]) => {
    const report = await runJob(client, onProgress);
    ownerClient = client;
    client.retainedReportIds.add(reportId);
    return report;
  };
  const sendToOwner = <Result>(request: WorkerRequest) =>
    enqueueJob(async (client) => {
      // Cancelling another check terminates the worker and loses this report, so recompute it from the same files.
      if (client !== ownerClient) await runJobAndSetOwner(client);
      return (await client.sendRequest(request)) as Result;
    }, options.signal);
  return {
    files: fileSnapshot,
    options,
    report: await enqueueJob((client) => runJobAndSetOwner(client, options.onProgress), options.signal),
    renderPart: (part, context, pageId = "") =>
      sendToOwner({ type: "render", reportId, part, options: { context, pageId } }),
    queryRecords: (query) => sendToOwner({ type: "records", reportId, query }),
  };
}

/** Resolves to the keys in `keyFile`, each as `HEX` or `NAME=HEX`. Rejects with `invalid_key` if it is refused. */
export function parseKeyFile(keyFile: FileInput): Promise<string[]> {
  return enqueueJob(async (client) => {
    await client.ready;
    const [file] = (await toWorkerFiles([keyFile])) as [WorkerFile];
    return (await client.sendRequest({ type: "parse-key-file", file })) as string[];
  });
}

/** Starts the worker and loads the wasm module before the first check. */
export function preload(): Promise<void> {
  return enqueueJob((client) => client.ready);
}

/** Returns the peak linear memory of the latest worker in bytes, or 0 before it has started. */
export function getPeakMemory(): number {
  return currentClient?.memoryBytes ?? 0;
}
