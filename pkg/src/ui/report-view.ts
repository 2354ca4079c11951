// One displayed report. The wasm module renders all of its HTML; this class inserts it and handles its click events.

import type { ReportHandle } from "../client/job-queue.ts";
import type { RenderContext, RenderPart, RenderResults } from "../protocol/messages.ts";
import type { Report } from "../report.ts";
import { createButton, createElement, focusElement, revealElement } from "../shared/dom.ts";
import { createYielder } from "../shared/scheduler.ts";
import { trustHtml } from "../shared/trusted-types.ts";
import { createExportMenu } from "./export-menu.ts";
import { registerPanelInitializers, trackCurrentSection } from "./panels.ts";
import { getExportSession, isRedactionSelected } from "./redaction.ts";
import type { ReportSession } from "./report-session.ts";

export interface ReportViewListener {
  /** Called when a `data-action` button is clicked, with its `data-action` and `data-key`. */
  onAction(action: string, key: string | undefined): void;
  /** Called when the row of `report.cases[caseIndex]` is clicked. */
  onOpenCase(caseIndex: number): void;
  onBaseline(baseline: File | undefined): void;
  onError(error: unknown): void;
}

export class ReportView implements ReportSession {
  readonly element = createElement("div", { className: "hc-report-view" });
  readonly handle: ReportHandle;
  readonly context: RenderContext;
  readonly applyBaseline = (baseline: File | undefined): void => this.#listener.onBaseline(baseline);
  readonly #detailsElement = createElement("div", { className: "hc-panels" });
  readonly #barControls = createElement("div", { className: "hc-bar-controls" });
  readonly #listener: ReportViewListener;
  #detailsPromise: Promise<void> | undefined;
  #toggleButton: HTMLButtonElement | undefined;

  constructor(handle: ReportHandle, context: RenderContext, listener: ReportViewListener) {
    this.handle = handle;
    this.context = context;
    this.#listener = listener;
    this.element.onclick = (event) => this.#handleClick(event).catch(listener.onError);
  }

  get report(): Report {
    return this.handle.report;
  }

  get verdictHeading(): HTMLElement | null {
    return this.element.querySelector(".hc-verdict");
  }

  async renderSummary(): Promise<void> {
    this.element.innerHTML = trustHtml(await this.#renderPart("summary"));
    this.element.append(this.#detailsElement);
  }

  /** Renders only the excerpt called `name`, instead of the summary and the details. */
  async renderExcerpt(name: string): Promise<void> {
    const { element } = this;
    element.classList.add("hc-excerpt");
    element.dataset.excerpt = name;
    element.innerHTML = trustHtml(await this.#renderPart("excerpt", name));
    if (!element.hasChildNodes()) element.textContent = await this.#renderPart("excerptError", name);
    for (const panel of element.querySelectorAll<HTMLDetailsElement>(".hc-panel")) panel.open = true;
    this.#removeSectionLinks();
  }

  /** Runs the initializers of an excerpt's panels. `element` must be attached. */
  initializeExcerpt(): void {
    registerPanelInitializers(this, this.#listener.onError);
  }

  /** Returns a notice that lists how the report contradicts `expectation`, or `undefined` if it does not. */
  async createMismatchNotice(expectation: string): Promise<HTMLElement | undefined> {
    const mismatches = await this.#renderPart("mismatches", expectation);
    if (!mismatches) return undefined;
    const title = createElement("strong", {}, "This result is not the one that the page describes.");
    return createElement("p", { className: "hc-mismatch" }, title, " ", mismatches);
  }

  /** Shows the navigation and makes the verdict bar sticky. `element` must be attached. */
  showWorkspace(): void {
    this.element.classList.add("hc-workspace");
    const bar = this.#addBarControls();
    const updateBarHeight = () => this.element.style.setProperty("--bar-height", `${bar.offsetHeight}px`);
    updateBarHeight();
    new ResizeObserver(updateBarHeight).observe(bar);
  }

  /** Hides the details, and adds a button that toggles them. `element` must be attached. */
  collapseDetails(): void {
    const toggleDetails = async () =>
      this.#detailsElement.hidden ? this.expandDetails() : this.#setDetailsVisible(false);
    this.#toggleButton = createButton("", () => void toggleDetails().catch(this.#listener.onError));
    this.#detailsElement.before(createElement("div", { className: "hc-controls" }, this.#toggleButton));
    this.#addBarControls();
    this.#setDetailsVisible(false);
  }

  /** Shows the details, rendering them on the first call. */
  expandDetails(): Promise<void> {
    this.#setDetailsVisible(true);
    this.#detailsPromise ??= this.#renderPart("details").then(async (panels) => {
      await insertHtmlChunks(panels, this.#detailsElement);
      registerPanelInitializers(this, this.#listener.onError);
      if (!this.#toggleButton) trackCurrentSection(this.element);
    });
    return this.#detailsPromise;
  }

  /** Resolves to a function that switches to the print layout, with complete lists, until `afterprint`. */
  async preparePrint(): Promise<() => void> {
    const { handle } = await getExportSession(this);
    await this.expandDetails();
    const printView = createElement("section", { className: "hc-print-view" });
    await insertHtmlChunks(await handle.renderPart("printChunks", this.context), printView);
    for (const details of printView.querySelectorAll("details")) details.open = true;
    return () => {
      this.element.querySelector(".hc-print-view")?.remove();
      // The user may have changed the redaction checkbox since `printView` was rendered.
      if (isRedactionSelected(this) !== (handle !== this.handle)) return;
      this.element.append(printView);
      addEventListener("afterprint", () => printView.remove(), { once: true });
    };
  }

  async printReport(): Promise<void> {
    const applyPrintLayout = await this.preparePrint();
    applyPrintLayout();
    print();
  }

  #renderPart<Part extends RenderPart>(part: Part, pageId?: string): Promise<RenderResults[Part]> {
    return this.handle.renderPart(part, this.context, pageId);
  }

  /** Removes an excerpt's links to the sections that it omits. */
  #removeSectionLinks(): void {
    if (!this.element.dataset.excerpt) return;
    for (const link of this.element.querySelectorAll("a[href^='#hc-']")) {
      if (link.matches(".hc-pointer")) link.remove();
      else link.removeAttribute("href");
    }
  }

  #setDetailsVisible(isVisible: boolean): void {
    this.#detailsElement.hidden = !isVisible;
    this.#barControls.hidden = !isVisible;
    if (!this.#toggleButton) return;
    this.#toggleButton.textContent = isVisible ? "Hide the full report" : "Show the full report";
    this.#toggleButton.ariaExpanded = String(isVisible);
  }

  /** Appends the keys button and the Export menu to the verdict bar, and returns the bar. */
  #addBarControls(): HTMLElement {
    const pinCount = this.report.pinned_keys.length;
    const keysButton = createElement("button", { type: "button" }, pinCount > 0 ? `Keys: ${pinCount} pinned` : "Keys");
    keysButton.dataset.action = "keys";
    this.#barControls.append(keysButton, createExportMenu(this, this.#listener.onError));
    const bar = this.element.firstElementChild as HTMLElement;
    bar.append(this.#barControls);
    return bar;
  }

  async #handleClick(event: MouseEvent): Promise<void> {
    const control = (event.target as Element).closest<HTMLElement>(
      "[data-fold], [data-action], [data-case-index], a[href^='#hc-']",
    );
    if (!control) return;
    const { fold: pageId, action, key, caseIndex } = control.dataset;
    if (caseIndex) return this.#listener.onOpenCase(Number(caseIndex));
    if (action) return this.#listener.onAction(action, key);
    if (pageId) return this.#loadListPage(control, pageId);
    // Fragment navigation searches the document, which may contain several reports or only a shadow host.
    event.preventDefault();
    await this.expandDetails();
    const targetId = control.getAttribute("href")?.slice(1) ?? "";
    const target = this.element.querySelector<HTMLElement>(`#${CSS.escape(targetId)}`);
    if (target) revealElement(target);
  }

  /** Replaces the placeholder around `control` with the list rows that `pageId` identifies. */
  async #loadListPage(control: HTMLElement, pageId: string): Promise<void> {
    const placeholder = control.closest("[data-fold-slot]");
    const template = createElement("template", { innerHTML: trustHtml(await this.#renderPart("listPage", pageId)) });
    const firstElement = template.content.firstElementChild;
    // A second click may have replaced the placeholder during the render.
    if (!placeholder?.isConnected) return;
    placeholder.replaceWith(template.content);
    this.#removeSectionLinks();
    if (firstElement instanceof HTMLElement) focusElement(firstElement);
  }
}

async function insertHtmlChunks(chunks: string[], parent: HTMLElement): Promise<void> {
  const yieldIfDue = createYielder();
  for (const chunk of chunks) {
    await yieldIfDue();
    parent.insertAdjacentHTML("beforeend", trustHtml(chunk));
    // Force a layout now, so that it counts towards the time slice and one frame does not lay out many chunks.
    parent.getBoundingClientRect();
  }
}
