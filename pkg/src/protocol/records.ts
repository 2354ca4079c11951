// The queries about the records of a retained report.
import type { RecordList } from "../report.ts";
import type { RecordFileFormat, RecordFilter, TimelinePage } from "./wasm-exports.js";

export type { RecordFilter, TimelinePage };

export type RecordFormat = Exclude<RecordFileFormat, "json">;

export type RecordQuery =
  | { part: "timelineFrame"; caseIndex: number | undefined }
  | { part: "timelinePage"; filter: RecordFilter; startIndex: number; endIndex: number }
  | { part: "recordDetails"; recordIndices: number[]; manualUrl: string | undefined }
  | { part: "content"; contentIndex: number }
  | { part: "recordList"; filter: RecordFilter }
  | { part: "recordFile"; filter: RecordFilter; format: RecordFormat }
  | { part: "casesFile" };

/** The result type of each query. */
export interface RecordResults {
  timelineFrame: string;
  timelinePage: TimelinePage;
  recordDetails: string;
  content: Blob;
  recordList: RecordList;
  recordFile: Blob;
  casesFile: Blob;
}
