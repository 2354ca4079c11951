// The messages between the caller's thread and the worker, which handles one request at a time.
import type { Refusal, Report } from "../report.ts";
import type { ArrayChunk } from "./chunks.ts";
import type { RecordQuery, RecordResults } from "./records.ts";
import type {
  CaseQuery,
  CheckOptions,
  ComparisonFormat,
  RenderContext,
  RenderOptions,
  ViewPart,
  WorkerFile,
} from "./wasm-exports.js";

export type { CaseQuery, ComparisonFormat, RenderContext, WorkerFile };

/** `sanning` is a smaller module that only checks Sanning packs. */
export type ModuleName = "verifier" | "sanning";

/** In a worker, the first read of a `File`'s own `size` is a round trip to the browser process. */
export type SizedFile = WorkerFile & { size: number };

export interface Progress {
  stage: "reading" | "checking";
  /** The completed part of `total`. The unit is constant within a stage. */
  done: number;
  total: number;
}

/** The result type of each render part. Complete files are Blobs, which the caller's thread receives without a copy. */
export interface RenderResults {
  summary: string;
  details: string[];
  listPage: string;
  caseRows: string;
  /** HTML, which is empty exactly when `excerptError` is not. */
  excerpt: string;
  /** Plain text. */
  excerptError: string;
  /** Plain text, which is empty if the report meets the expectation. */
  mismatches: string;
  printChunks: string[];
  evidenceRequest: string;
  letterDocument: string;
  note: string;
  exportName: string;
  document: Blob;
  json: Blob;
}

export type RenderPart = ViewPart | "json";

export type WorkerRequest =
  | { type: "start"; moduleName: ModuleName; module: WebAssembly.Module }
  | { type: "parse-key-file"; file: WorkerFile }
  /** Does one share of the work on the files. The response has the results, except for share 0, which keeps them. */
  | { type: "share"; index: number; count: number }
  /**
   * With a `reportId`, the worker retains the report for rendering until it receives `release`. With `helperResults`,
   * it checks the files of its share. The `sanning` module responds with `undefined` to files that it cannot check.
   */
  | {
      type: "check";
      options: CheckOptions;
      reportId: number | undefined;
      helperResults: Uint8Array<ArrayBuffer>[] | undefined;
    }
  /** The first `oldFileCount` files are the old delivery, and the others the new one. */
  | { type: "compare"; options: CheckOptions; oldFileCount: number; format: ComparisonFormat }
  | { type: "records"; reportId: number; query: RecordQuery }
  | { type: "render"; reportId: number; part: RenderPart; options: Omit<RenderOptions, "part"> };

/** Messages without a response. Files are sent before their `check` request. */
export type WorkerNotification =
  /** Redirects all later responses to `port`. */
  | { type: "connect"; port: MessagePort }
  | { type: "files"; files: SizedFile[] }
  | { type: "release"; reportId: number };

export type WorkerResponse =
  /** Posted once, when the worker's script has run. */
  | { type: "loaded" }
  | { type: "progress"; progress: Progress }
  | { type: "chunk"; chunk: ArrayChunk }
  | {
      type: "done";
      value: Report | Uint8Array | RenderResults[RenderPart] | RecordResults[keyof RecordResults] | undefined;
      memoryBytes: number;
    }
  | { type: "refused"; refusal: Refusal; memoryBytes: number }
  | { type: "crashed"; reason: string };
