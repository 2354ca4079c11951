// Exports without the content of messages and logs.
import { type ReportHandle, runRetainedCheck } from "../client/job-queue.ts";
import { createElement } from "../shared/dom.ts";
import type { ReportSession } from "./report-session.ts";

const redactedHandles = new WeakMap<ReportHandle, ReportHandle>();

export function createRedactionCheckbox(): { label: HTMLLabelElement; checkbox: HTMLInputElement } {
  const checkbox = createElement("input", { type: "checkbox" });
  const label = createElement("label", { className: "hc-redaction" }, checkbox, " Leave out message and log content");
  return { label, checkbox };
}

/** The selection is an attribute of the `ResultView`'s element, so that it applies to its cases and later reports too. */
const REDACTION_ATTRIBUTE = "data-redacts-exports";

export function isRedactionSelected({ element }: ReportSession): boolean {
  return element.closest(`[${REDACTION_ATTRIBUTE}]`) !== null;
}

export function selectRedaction({ element }: ReportSession, isSelected: boolean): void {
  element.closest(".hc-report")?.toggleAttribute(REDACTION_ATTRIBUTE, isSelected);
}

/**
 * Returns the session that an export must read. With redaction selected, that is a second check of the same files with
 * `redact`, so that the export cannot read the displayed report.
 */
export async function getExportSession(session: ReportSession): Promise<ReportSession> {
  if (!isRedactionSelected(session)) return session;
  const { files, options } = session.handle;
  const handle =
    redactedHandles.get(session.handle) ??
    (await runRetainedCheck(files, { ...options, redact: true, onProgress: undefined }));
  redactedHandles.set(session.handle, handle);
  return { ...session, handle, printReport: () => session.printReport() };
}
