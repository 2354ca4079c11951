import { EXPORT_FORMAT_NAMES, type ExportFormat, formatCurrentTime, renderExport } from "./client/exports.ts";
import type { FileInput } from "./client/files.ts";
import { runCheck, runComparison, runRetainedCheck } from "./client/job-queue.ts";
import { CheckError } from "./error.ts";
import { CHECK_OPTION_SCHEMA, type CheckOptions, STRING_OPTION, validateOptions } from "./options.ts";
import type { Comparison, Report } from "./report.ts";

export { type AssetUrls, configure } from "./client/assets.ts";
export type { ExportFormat } from "./client/exports.ts";
export type { FileInput, NamedFile } from "./client/files.ts";
export { getPeakMemory as kernelMemory, preload } from "./client/job-queue.ts";
export { type ExportRecordsOptions, exportRecords, type ListRecordsOptions, listRecords } from "./client/records.ts";
export { CheckError, type ErrorCode } from "./error.ts";
export type { CheckOptions } from "./options.ts";
export type { Progress } from "./protocol/messages.ts";
export type * from "./report.ts";

/**
 * Checks `files`, in any order, in a worker.
 *
 * Failing evidence resolves to a report. The promise rejects, with a `CheckError`, only when no check could be run.
 */
export async function check(files: Iterable<FileInput>, options: CheckOptions = {}): Promise<Report> {
  validateOptions("check", options, CHECK_OPTION_SCHEMA);
  return runCheck(files, options);
}

export type DiffOptions = Omit<CheckOptions, "baseline" | "case" | "witness">;

/** Checks two deliveries separately, and resolves to how `newFiles` differ from `oldFiles`. */
export async function diff(
  oldFiles: Iterable<FileInput>,
  newFiles: Iterable<FileInput>,
  options: DiffOptions = {},
): Promise<Comparison> {
  const { baseline: _baseline, case: _case, witness: _witness, ...schema } = CHECK_OPTION_SCHEMA;
  validateOptions("diff", options, schema);
  return JSON.parse(await runComparison(oldFiles, newFiles, options, "json"));
}

export interface ExportOptions extends CheckOptions {
  format: ExportFormat;
  /** For a note or a letter. At most 80 characters. */
  reference?: string | undefined;
  /** The user's name, for a note or a letter. At most 80 characters. */
  examiner?: string | undefined;
  /** For a note. At most 500 characters. */
  remark?: string | undefined;
}

/** Checks `files`, and resolves to the report, a one-page note or a request letter, named for its case. */
export async function createExport(files: Iterable<FileInput>, options: ExportOptions): Promise<File> {
  const textOptions = {
    format: STRING_OPTION,
    reference: STRING_OPTION,
    examiner: STRING_OPTION,
    remark: STRING_OPTION,
  };
  validateOptions("createExport", options, { ...CHECK_OPTION_SCHEMA, ...textOptions });
  const { format, reference = "", examiner = "", remark = "" } = options;
  if (!EXPORT_FORMAT_NAMES.includes(format)) {
    const message = `createExport(): the option "format" must be one of ${EXPORT_FORMAT_NAMES.join(", ")}.`;
    throw new CheckError("invalid_argument", message);
  }
  // Aborting releases the retained report.
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, ...(options.signal ? [options.signal] : [])]);
  try {
    const handle = await runRetainedCheck(files, { ...options, signal });
    const context = {
      manual: undefined,
      label: undefined,
      checkedAt: formatCurrentTime(),
      reference,
      examiner,
      remark,
    };
    return await renderExport(handle, context, format);
  } finally {
    controller.abort();
  }
}
