import type { ReportHandle } from "../client/job-queue.ts";
import type { RenderContext } from "../protocol/messages.ts";

/** One displayed report, as export entries and panel initializers receive it. */
export interface ReportSession {
  handle: ReportHandle;
  context: RenderContext;
  /** The element around the whole report. */
  element: HTMLElement;
  /** Opens the browser's print dialog with the report in its print layout, redacted if the user selected that. */
  printReport(): Promise<void>;
  /** Repeats the check with a saved report as its baseline, or with none. */
  applyBaseline: (baseline: File | undefined) => void;
}
