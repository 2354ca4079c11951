// The package's record listing.
import {
  CHECK_OPTION_SCHEMA,
  type CheckOptions,
  type OptionSchema,
  STRING_OPTION,
  validateOptions,
} from "../options.ts";
import type { RecordFormat, RecordQuery, RecordResults } from "../protocol/records.ts";
import type { RecordList } from "../report.ts";
import type { FileInput } from "./files.ts";
import { runRetainedCheck } from "./job-queue.ts";

export interface ListRecordsOptions extends CheckOptions {
  /** Lists only the records with this text in their content, files, ids, type or names, in any letter case. */
  search?: string | undefined;
}

export interface ExportRecordsOptions extends ListRecordsOptions {
  /** Defaults to `text`. */
  format?: RecordFormat | undefined;
}

const LIST_OPTION_SCHEMA: OptionSchema<ListRecordsOptions> = { ...CHECK_OPTION_SCHEMA, search: STRING_OPTION };
const EXPORT_OPTION_SCHEMA: OptionSchema<ExportRecordsOptions> = {
  ...LIST_OPTION_SCHEMA,
  format: {
    description: '"text", "jsonl" or "csv"',
    isValid: (value) => value === "text" || value === "jsonl" || value === "csv",
  },
};

/** Lists the records in `files`, whatever the verdict. It rejects when `check` would. */
export async function listRecords(files: Iterable<FileInput>, options: ListRecordsOptions = {}): Promise<RecordList> {
  validateOptions("listRecords", options, LIST_OPTION_SCHEMA);
  return runRecordQuery(files, options, { part: "recordList", filter: { search: options.search ?? "" } });
}

/** Resolves to the bytes that `handoff-check records` prints for `files`. */
export async function exportRecords(files: Iterable<FileInput>, options: ExportRecordsOptions = {}): Promise<Blob> {
  validateOptions("exportRecords", options, EXPORT_OPTION_SCHEMA);
  const filter = { search: options.search ?? "" };
  return runRecordQuery(files, options, { part: "recordFile", filter, format: options.format ?? "text" });
}

async function runRecordQuery<Query extends RecordQuery>(
  files: Iterable<FileInput>,
  options: ListRecordsOptions,
  query: Query,
): Promise<RecordResults[Query["part"]]> {
  const releaseController = new AbortController();
  const signal = AbortSignal.any([releaseController.signal, ...(options.signal ? [options.signal] : [])]);
  try {
    return await (await runRetainedCheck(files, { ...options, signal })).queryRecords(query);
  } finally {
    releaseController.abort();
  }
}
