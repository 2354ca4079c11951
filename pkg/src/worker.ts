// The worker's entry point. It is built as one classic script with no imports, which every host can load.
import * as sanning from "build:sanning";
import * as verifier from "build:verifier";
import { getErrorMessage } from "./error.ts";
import { extractChunks } from "./protocol/chunks.ts";
import { hashFile } from "./protocol/digests.ts";
import type { Progress, SizedFile, WorkerNotification, WorkerRequest, WorkerResponse } from "./protocol/messages.ts";
import type { RecordQuery } from "./protocol/records.ts";
import { forEachConcurrently } from "./shared/concurrency.ts";
import { prefetchBlobs } from "./shared/prefetch.ts";

const MEDIA_TYPES = { text: "text/plain", jsonl: "application/jsonl", csv: "text/csv" };
const PROGRESS_INTERVAL_MS = 50;
/** The wasm module reads other Blobs by range. */
const PREFETCH_LIMITS = { fileBytes: 64 << 20, totalBytes: 128 << 20 };
const MAX_CONCURRENT_DIGESTS = 4;

interface ResponsePort {
  postMessage(response: WorkerResponse): void;
  postMessage(response: WorkerResponse, transfer: ArrayBuffer[]): void;
}

const parentPort = globalThis.process?.getBuiltinModule("node:worker_threads").parentPort ?? globalThis;
let responsePort: ResponsePort = parentPort as MessagePort;

const retainedReports = new Map<number, verifier.WasmReport>();
let pendingFiles: SizedFile[] = [];
let wasmMemory: WebAssembly.Memory;
let session: verifier.Session | sanning.Session;

function startSession({ moduleName, module }: Extract<WorkerRequest, { type: "start" }>): void {
  const { initSync, Session } = moduleName === "sanning" ? sanning : verifier;
  wasmMemory = initSync({ module }).memory;
  const [hashSeed] = crypto.getRandomValues(new BigUint64Array(1));
  session = new Session(hashSeed as bigint);
}

/** Returns the files sent since the last request. */
async function takePendingFiles(): Promise<SizedFile[]> {
  const files = pendingFiles;
  pendingFiles = [];
  await prefetchBlobs(files, PREFETCH_LIMITS);
  await forEachConcurrently(files, MAX_CONCURRENT_DIGESTS, hashFile);
  return files;
}

function createProgressListener() {
  let lastProgressTime = Number.NEGATIVE_INFINITY;
  const onProgress = (stage: Progress["stage"], done: number, total: number) => {
    const currentTime = performance.now();
    if (currentTime - lastProgressTime < PROGRESS_INTERVAL_MS) return;
    lastProgressTime = currentTime;
    responsePort.postMessage({ type: "progress", progress: { stage, done, total } });
  };
  return { onProgress };
}

async function runComparison({ options, oldFileCount, format }: Extract<WorkerRequest, { type: "compare" }>) {
  const files = await takePendingFiles();
  const [oldFiles, newFiles] = [files.slice(0, oldFileCount), files.slice(oldFileCount)];
  return verifier.compareFiles(oldFiles, newFiles, options, format, createProgressListener());
}

async function runShare({ index, count }: Extract<WorkerRequest, { type: "share" }>) {
  session.openFiles(await takePendingFiles());
  session.runShare(index, count, createProgressListener());
  return index === 0 ? undefined : session.exportWork();
}

function parseJsonChunks(chunks: Uint8Array[]) {
  const decoder = new TextDecoder();
  return JSON.parse(chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join(""));
}

async function runCheck({ options, reportId, helperResults }: Extract<WorkerRequest, { type: "check" }>) {
  if (helperResults) for (const bytes of helperResults.splice(0)) session.importWork(bytes);
  else session.openFiles(await takePendingFiles());
  if (session instanceof sanning.Session) {
    const chunks = session.checkSanning(options.pinnedKeys, createProgressListener());
    return chunks && parseJsonChunks(chunks);
  }
  const wasmReport = session.checkFiles(options, createProgressListener());
  const report = parseJsonChunks(wasmReport.serializeJson());
  if (reportId === undefined) wasmReport.free();
  else retainedReports.set(reportId, wasmReport);
  return report;
}

function renderPart({ reportId, part, options }: Extract<WorkerRequest, { type: "render" }>) {
  const wasmReport = retainedReports.get(reportId);
  // The report was released while this request was in flight, so the caller discards the response.
  if (!wasmReport) return undefined;
  if (part === "json")
    return new Blob(wasmReport.serializeJson(options.context.caseIndex), { type: "application/json" });
  const chunks = wasmReport.renderPart({ ...options, part });
  if (part === "document") return new Blob(chunks, { type: "text/html" });
  return part === "details" || part === "printChunks" ? chunks : chunks.join("");
}

function queryRecords(wasmReport: verifier.WasmReport, query: RecordQuery) {
  switch (query.part) {
    case "timelineFrame":
      return wasmReport.renderTimelineFrame(query.caseIndex);
    case "timelinePage":
      return JSON.parse(wasmReport.renderTimelinePage(query.filter, query.startIndex, query.endIndex));
    case "recordDetails":
      return wasmReport.renderRecordDetails(Uint32Array.from(query.recordIndices), query.manualUrl);
    case "content":
      // With this type, a browser does not render the Blob even if its URL is opened.
      return new Blob(wasmReport.readContent(query.contentIndex), { type: "application/octet-stream" });
    case "recordList":
      return parseJsonChunks(wasmReport.serializeRecords(query.filter, "json"));
    case "recordFile":
      return new Blob(wasmReport.serializeRecords(query.filter, query.format), { type: MEDIA_TYPES[query.format] });
    case "casesFile":
      return new Blob(wasmReport.serializeCases(), { type: MEDIA_TYPES.csv });
    default:
      return query satisfies never;
  }
}

async function handleRequest(request: WorkerRequest) {
  switch (request.type) {
    case "start":
      return startSession(request);
    case "parse-key-file":
      return verifier.parseKeyFile(request.file);
    case "share":
      return runShare(request);
    case "check":
      return runCheck(request);
    case "compare":
      return runComparison(request);
    case "render":
      return renderPart(request);
    case "records": {
      const wasmReport = retainedReports.get(request.reportId);
      return wasmReport && queryRecords(wasmReport, request.query);
    }
    default:
      return request satisfies never;
  }
}

async function handleMessage(message: WorkerRequest | WorkerNotification): Promise<void> {
  try {
    if (message.type === "connect") {
      responsePort = message.port;
    } else if (message.type === "files") {
      pendingFiles.push(...message.files);
    } else if (message.type === "release") {
      retainedReports.get(message.reportId)?.free();
      retainedReports.delete(message.reportId);
    } else {
      const value = await handleRequest(message);
      for (const chunk of extractChunks(value)) responsePort.postMessage({ type: "chunk", chunk });
      const transfer = value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : [];
      responsePort.postMessage({ type: "done", value, memoryBytes: wasmMemory.buffer.byteLength }, transfer);
    }
  } catch (error) {
    // The wasm module throws a refusal as a JSON string. After any other exception its state is undefined.
    responsePort.postMessage(
      typeof error === "string"
        ? { type: "refused", refusal: JSON.parse(error).error, memoryBytes: wasmMemory.buffer.byteLength }
        : { type: "crashed", reason: getErrorMessage(error) },
    );
  }
}

(parentPort as EventTarget).addEventListener("message", (event) => handleMessage((event as MessageEvent).data));
responsePort.postMessage({ type: "loaded" });
