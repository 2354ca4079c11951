// The timeline. The wasm module orders, filters and renders its rows; this module wires its controls.

import { toCheckError } from "../error.ts";
import type { RecordFilter } from "../protocol/records.ts";
import { adoptStyles, createElement } from "../shared/dom.ts";
import { trustHtml } from "../shared/trusted-types.ts";
import { downloadRecordsCsv } from "./csv-exports.ts";
import { getExportSession } from "./redaction.ts";
import type { ReportSession } from "./report-session.ts";
import timelineCss from "./timeline.css";
import { saveContent, toggleRowDetails } from "./timeline-details.ts";
import { VirtualList } from "./virtual-list.ts";

const SEARCH_DELAY_MS = 250;
const FIRST_PAGE_ROW_COUNT = 40;

/** Renders the timeline of `session` in `parent`. An error is displayed there, and leaves the report in place. */
export async function mountTimeline(parent: HTMLElement, session: ReportSession): Promise<void> {
  const root = parent.getRootNode();
  adoptStyles(root instanceof ShadowRoot ? root : document, timelineCss);
  const message = createElement("p", { className: "hc-quiet", role: "status" }, "Reading the records…");
  parent.replaceChildren(message);
  try {
    const frameHtml = await session.handle.queryRecords({
      part: "timelineFrame",
      caseIndex: session.context.caseIndex,
    });
    parent.innerHTML = trustHtml(frameHtml);
  } catch (error) {
    message.textContent = toCheckError(error).message;
  }
  const form = parent.querySelector("form");
  if (form) await new TimelineController(parent, form, session).applyFilter();
}

class TimelineController {
  readonly #session: ReportSession;
  readonly #form: HTMLFormElement;
  readonly #status: HTMLElement;
  readonly #table: HTMLElement;
  readonly #list: VirtualList;
  /** The filter of the latest request. A response to an earlier one is discarded. */
  #filter: RecordFilter = {};
  #searchTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(parent: HTMLElement, form: HTMLFormElement, session: ReportSession) {
    const findElement = (selector: string) => parent.querySelector(selector) as HTMLElement;
    this.#session = session;
    this.#form = form;
    this.#status = findElement("[role=status]");
    this.#table = findElement("[role=table]");
    this.#list = new VirtualList(
      findElement(".hc-timeline-scroller"),
      findElement(".hc-timeline-rows"),
      this.#showError,
    );
    form.oninput = ({ target }) => this.#scheduleFilter(target instanceof HTMLSelectElement ? 0 : SEARCH_DELAY_MS);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#scheduleFilter(0);
    };
    parent.onclick = (event) => void this.#handleClick(event).catch(this.#showError);
  }

  /** Displays the rows that the controls select. */
  applyFilter(): Promise<void> {
    const values = new FormData(this.#form);
    const readIndex = (name: string) => (values.get(name) ? Number(values.get(name)) : undefined);
    return this.#showRows({
      search: String(values.get("search")),
      caseIndex: readIndex("case"),
      agentIndex: readIndex("agent"),
      categoryIndex: readIndex("category"),
      resultIndex: readIndex("result"),
    }).catch(this.#showError);
  }

  readonly #showError = (error: unknown): void => {
    this.#table.ariaBusy = null;
    this.#status.textContent = toCheckError(error).message;
  };

  #scheduleFilter(delayMs: number): void {
    clearTimeout(this.#searchTimer);
    this.#searchTimer = setTimeout(() => this.applyFilter(), delayMs);
  }

  async #showRows(filter: RecordFilter, unchangedRowCount = 0): Promise<void> {
    const loadPage = (startIndex: number, endIndex: number) =>
      this.#session.handle.queryRecords({ part: "timelinePage", filter, startIndex, endIndex });
    this.#filter = filter;
    this.#table.ariaBusy = "true";
    const { rowCount, status, header, rows } = await loadPage(0, FIRST_PAGE_ROW_COUNT);
    if (filter !== this.#filter) return;
    this.#table.ariaBusy = null;
    this.#table.ariaRowCount = String(rowCount + 1);
    (this.#table.firstElementChild as HTMLElement).innerHTML = trustHtml(header);
    this.#status.textContent = status;
    const loadRows = async (startIndex: number, endIndex: number) => (await loadPage(startIndex, endIndex)).rows;
    this.#list.setSource({ rowCount, firstRows: rows, loadRows }, unchangedRowCount);
  }

  async #handleClick(event: MouseEvent): Promise<void> {
    const target = event.target as Element;
    // The rest of a row's heading is a larger target for its button.
    const rowToggle = target.closest(".hc-row-details") ? null : target.closest("[role=row]")?.querySelector("button");
    const button = target.closest("button") ?? (getSelection()?.isCollapsed === false ? null : rowToggle);
    if (!button) return;
    if ("timelineRecords" in button.dataset) return toggleRowDetails(button, this.#session);
    if ("timelineFold" in button.dataset) return this.#toggleFold(button);
    if ("content" in button.dataset) return saveContent(button, this.#session);
    await downloadRecordsCsv(await getExportSession(this.#session), this.#filter);
  }

  #toggleFold(button: HTMLElement): Promise<void> {
    const expandedFolds = new Set(this.#filter.expandedFolds);
    const foldId = Number(button.dataset.timelineFold);
    if (!expandedFolds.delete(foldId)) expandedFolds.add(foldId);
    button.ariaExpanded = String(expandedFolds.has(foldId));
    const rowIndex = Number(button.closest<HTMLElement>("[role=row]")?.dataset.index);
    return this.#showRows({ ...this.#filter, expandedFolds: [...expandedFolds] }, rowIndex + 1);
  }
}
