// Renders a retained report as a named file.
import type { RenderContext } from "../protocol/messages.ts";
import type { ReportHandle } from "./job-queue.ts";

/** The render part, the file name without the case id, and the media type of each format. */
const EXPORT_FORMATS = {
  html: ["document", "report.html", "text/html"],
  json: ["json", "report.json", "application/json"],
  note: ["note", "note.html", "text/html"],
  letter: ["evidenceRequest", "request.txt", "text/plain"],
  "letter-html": ["letterDocument", "request.html", "text/html"],
} as const;

export type ExportFormat = keyof typeof EXPORT_FORMATS;

export const EXPORT_FORMAT_NAMES = Object.keys(EXPORT_FORMATS);

export async function renderExport(handle: ReportHandle, context: RenderContext, format: ExportFormat): Promise<File> {
  const [part, baseName, type] = EXPORT_FORMATS[format];
  const content = await handle.renderPart(part, context);
  return new File([content], await handle.renderPart("exportName", context, baseName), { type });
}

export function formatCurrentTime(): string {
  return `${new Date().toISOString().slice(0, 19).replace("T", " ")} UTC`;
}
