// The controls of the case table. The wasm module filters, sorts and renders the rows.

import type { CaseQuery } from "../protocol/messages.ts";
import { focusElement } from "../shared/dom.ts";
import { trustHtml } from "../shared/trusted-types.ts";
import type { ReportSession } from "./report-session.ts";

export function initializeCaseTable(
  body: HTMLElement,
  session: ReportSession,
  onError: (error: unknown) => void,
): void {
  const table = new CaseTable((caseQuery) => session.handle.renderPart("caseRows", { ...session.context, caseQuery }));
  for (const type of ["input", "click"])
    body.addEventListener(type, (event) => table.handleEvent(event).catch(onError));
}

class CaseTable {
  readonly #renderRows: (query: CaseQuery) => Promise<string>;
  readonly #query: CaseQuery = { search: "", status: "", sortColumn: "status", isDescending: false, pageIndex: 0 };
  #isRendering = false;
  #isStale = false;

  constructor(renderRows: (query: CaseQuery) => Promise<string>) {
    this.#renderRows = renderRows;
  }

  /** Applies an `input` or `click` event if its target is one of the table's controls. */
  async handleEvent(event: Event): Promise<void> {
    const selector =
      event.type === "input" ? "[data-case-search], [data-case-status]" : "[data-case-sort], [data-case-page]";
    const control = (event.target as Element).closest<HTMLInputElement>(selector);
    const table = control?.closest<HTMLElement>("[data-case-table]");
    if (!control || !table) return;
    const { caseSearch, caseStatus, caseSort, casePage } = control.dataset;
    const query = this.#query;
    query.pageIndex = Number(casePage ?? 0);
    if (caseSearch !== undefined) query.search = control.value;
    if (caseStatus !== undefined) query.status = control.value;
    if (caseSort !== undefined) {
      query.isDescending = query.sortColumn === caseSort && !query.isDescending;
      query.sortColumn = caseSort;
    }
    // Safari does not focus a clicked button.
    if (event.type === "click") focusElement(control);
    await this.#updateRows(table);
    if (casePage !== undefined) table.scrollIntoView({ block: "start" });
  }

  /** Keeps one render request in flight, so that fast typing does not queue a request per keystroke. */
  async #updateRows(table: HTMLElement): Promise<void> {
    this.#isStale = true;
    if (this.#isRendering) return;
    this.#isRendering = true;
    const rows = table.querySelector("[data-case-rows]");
    rows?.setAttribute("aria-busy", "true");
    try {
      while (this.#isStale) {
        this.#isStale = false;
        const html = await this.#renderRows({ ...this.#query });
        const count = table.querySelector("[data-case-count]");
        if (rows) replaceRows(rows, html);
        if (count) count.textContent = rows?.querySelector<HTMLElement>("[data-count]")?.dataset.count ?? "";
      }
    } finally {
      this.#isRendering = false;
      rows?.removeAttribute("aria-busy");
    }
  }
}

/** Replaces the content of `rows`. A focus inside it moves to the same sort button or case, or else to the table. */
function replaceRows(rows: Element, html: string): void {
  const { activeElement } = rows.getRootNode() as Partial<DocumentOrShadowRoot>;
  const focusedElement = activeElement && rows.contains(activeElement) ? (activeElement as HTMLElement) : undefined;
  rows.innerHTML = trustHtml(html);
  if (!focusedElement) return;
  const { caseSort, caseIndex } = focusedElement.dataset;
  const selector = caseSort ? `[data-case-sort="${caseSort}"]` : `[data-case-index="${caseIndex}"]`;
  const focusTarget = rows.querySelector<HTMLElement>(selector) ?? rows.querySelector("table");
  if (focusTarget) focusElement(focusTarget);
}
