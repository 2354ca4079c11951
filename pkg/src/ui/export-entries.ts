// The entries of the Export menu.
import { type ExportFormat, renderExport } from "../client/exports.ts";
import { saveBlob } from "../shared/dom.ts";
import { CASES_CSV_ENTRY, RECORDS_CSV_ENTRY } from "./csv-exports.ts";
import { openExportDialog } from "./export-dialog.ts";
import type { ReportSession } from "./report-session.ts";

export interface ExportEntry {
  label: string;
  /** What the export is for, displayed under `label`. */
  description: string;
  /** Defaults to always. */
  isAvailable?(session: ReportSession): boolean;
  /** Runs the export. Resolves to a status message if its result is not otherwise visible. */
  runExport(session: ReportSession): Promise<string | undefined>;
}

/** In display order. */
export const EXPORT_ENTRIES: readonly ExportEntry[] = [
  {
    label: "Note for the file",
    description: "One page, with lines for a signature",
    runExport: (session) =>
      openExportDialog(session, {
        title: "Note for the file",
        hint: "Open the downloaded note to print it. Every field is optional.",
        hasRemark: true,
        buttons: { note: "Download the note" },
      }),
  },
  {
    label: "Print",
    description: "The full report, on paper or as a PDF",
    // In a shadow root, `print()` would print the host's page.
    isAvailable: ({ element }) => element.getRootNode() === document,
    runExport: (session) => session.printReport().then(() => undefined),
  },
  {
    label: "Download HTML",
    description: "The full report, as one file",
    runExport: (session) => downloadExport(session, "html"),
  },
  {
    label: "Download JSON",
    description: "The report, for programs",
    runExport: (session) => downloadExport(session, "json"),
  },
  RECORDS_CSV_ENTRY,
  CASES_CSV_ENTRY,
  {
    label: "Request letter",
    description: "Numbered requests, by case and party",
    runExport: (session) =>
      openExportDialog(session, {
        title: "Request letter",
        hint: "The letter can be sent as it is. Both fields are optional.",
        hasRemark: false,
        buttons: { "letter-html": "Download for print", letter: "Download as text" },
      }),
  },
  { label: "Copy request", description: "The letter's text, for an email", runExport: copyRequest },
];

async function downloadExport({ handle, context }: ReportSession, format: ExportFormat): Promise<undefined> {
  const file = await renderExport(handle, context, format);
  saveBlob(file, file.name);
}

async function copyRequest(session: ReportSession): Promise<string> {
  const requestText = await session.handle.renderPart("evidenceRequest", session.context);
  try {
    await navigator.clipboard.writeText(requestText);
    return "Copied.";
  } catch {
    // The Clipboard API needs a secure context and the user's permission.
    await downloadExport(session, "letter");
    return "The clipboard is not available, so the request was downloaded.";
  }
}
