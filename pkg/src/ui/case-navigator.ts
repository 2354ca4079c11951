// Switches between the report on all cases and the report on one case.
import { createButton, createElement, focusElement } from "../shared/dom.ts";
import type { ReportView } from "./report-view.ts";

export interface CaseNavigatorHost {
  /** Creates the view of the case at `caseIndex`, from the retained report. */
  createView(caseIndex: number): ReportView;
  /** Displays `view` after `leadingElements`. `isNew` is false if `view` was displayed before. */
  mountView(view: ReportView, isNew: boolean, ...leadingElements: HTMLElement[]): void;
  onError(error: unknown): void;
}

export class CaseNavigator {
  readonly #overview: ReportView;
  readonly #host: CaseNavigatorHost;
  readonly #signal: AbortSignal;
  /** Distinguishes this report's history entries from those of an earlier check. Undefined without `useHistory`. */
  readonly #historyId: number | undefined;
  /** Incremented on each navigation, so that a slower render cannot replace a later view. */
  #navigationCount = 0;
  #returnPoint: { caseIndex: number; scrollY: number } | undefined;

  constructor(overview: ReportView, host: CaseNavigatorHost, signal: AbortSignal, useHistory: boolean) {
    this.#overview = overview;
    this.#host = host;
    this.#signal = signal;
    this.#historyId = useHistory ? Math.random() : undefined;
    if (useHistory) addEventListener("popstate", () => this.#followHistory(), { signal });
  }

  openCase(caseIndex: number): void {
    // A double click must not add two history entries.
    if (this.#returnPoint) return;
    if (this.#historyId !== undefined) history.pushState({ historyId: this.#historyId, caseIndex }, "");
    this.#showCase(caseIndex).catch(this.#host.onError);
  }

  #getHistoryCaseIndex(): number | undefined {
    return this.#historyId !== undefined && history.state?.historyId === this.#historyId
      ? history.state.caseIndex
      : undefined;
  }

  #followHistory(): void {
    const caseIndex = this.#getHistoryCaseIndex();
    if (caseIndex === undefined) this.#showOverview();
    else this.#showCase(caseIndex).catch(this.#host.onError);
  }

  async #showCase(caseIndex: number): Promise<void> {
    const navigationCount = ++this.#navigationCount;
    this.#returnPoint ??= { caseIndex, scrollY };
    const view = this.#host.createView(caseIndex);
    await view.renderSummary();
    if (this.#signal.aborted || navigationCount !== this.#navigationCount) return;
    const goBack = () => (this.#getHistoryCaseIndex() === undefined ? this.#showOverview() : history.back());
    const backButton = createButton("Back to all cases", goBack);
    this.#host.mountView(view, true, createElement("div", { className: "hc-controls hc-case-back" }, backButton));
    await view.expandDetails();
  }

  /** The overview keeps its elements while it is detached, so its filters and open panels are unchanged. */
  #showOverview(): void {
    if (!this.#returnPoint) return;
    const { caseIndex, scrollY } = this.#returnPoint;
    this.#returnPoint = undefined;
    this.#navigationCount++;
    this.#host.mountView(this.#overview, false);
    const rowButton = this.#overview.element.querySelector<HTMLElement>(`[data-case-index="${caseIndex}"]`);
    scrollTo({ top: scrollY });
    if (!rowButton) return;
    focusElement(rowButton);
    rowButton.scrollIntoView({ block: "nearest" });
  }
}
