// The CSV entries of the Export menu.
import type { RecordFilter } from "../protocol/records.ts";
import { saveBlob } from "../shared/dom.ts";
import type { ReportSession } from "./report-session.ts";

export async function downloadRecordsCsv({ handle, context }: ReportSession, filter: RecordFilter): Promise<undefined> {
  const csv = await handle.queryRecords({ part: "recordFile", filter, format: "csv" });
  saveBlob(csv, await handle.renderPart("exportName", context, "records.csv"));
}

export const RECORDS_CSV_ENTRY = {
  label: "Records as CSV",
  description: "One row per record, for a spreadsheet",
  runExport: (session: ReportSession) => downloadRecordsCsv(session, { caseIndex: session.context.caseIndex }),
};

export const CASES_CSV_ENTRY = {
  label: "Cases as CSV",
  description: "One row per case, for a spreadsheet",
  isAvailable: ({ handle, context }: ReportSession) =>
    handle.report.cases.length > 0 && context.caseIndex === undefined,
  async runExport({ handle, context }: ReportSession) {
    const csv = await handle.queryRecords({ part: "casesFile" });
    saveBlob(csv, await handle.renderPart("exportName", context, "cases.csv"));
    return undefined;
  },
};
