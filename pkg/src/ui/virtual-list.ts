// A list that mounts only its visible rows, and loads their HTML on demand.

import {
  defaultRangeExtractor,
  elementScroll,
  observeElementOffset,
  observeElementRect,
  type Range,
  Virtualizer,
} from "@tanstack/virtual-core";
import { createElement } from "../shared/dom.ts";
import { trustHtml } from "../shared/trusted-types.ts";

const ESTIMATED_ROW_HEIGHT_PX = 52;
const OVERSCAN_ROW_COUNT = 6;
/** The rows to load on each side of the missing ones. */
const PREFETCH_ROW_COUNT = 30;
const MAX_CACHED_ROW_COUNT = 1000;

export interface RowSource {
  rowCount: number;
  /** The HTML of the rows from index 0. */
  firstRows: string[];
  loadRows(startIndex: number, endIndex: number): Promise<string[]>;
}

export class VirtualList {
  readonly #container: HTMLElement;
  readonly #virtualizer: Virtualizer<HTMLElement, HTMLElement>;
  readonly #onError: (error: unknown) => void;
  readonly #htmlByIndex = new Map<number, string>();
  /** The mounted rows, and the rows with a `data-retain` attribute, which keep their state while unmounted. */
  readonly #elementByIndex = new Map<number, HTMLElement>();
  #source: RowSource | undefined;
  #isLoading = false;
  #isUpdateQueued = false;

  /** `container` is the descendant of `scroller` that receives the rows. */
  constructor(scroller: HTMLElement, container: HTMLElement, onError: (error: unknown) => void) {
    this.#container = container;
    this.#onError = onError;
    this.#virtualizer = new Virtualizer({
      count: 0,
      overscan: OVERSCAN_ROW_COUNT,
      estimateSize: () => ESTIMATED_ROW_HEIGHT_PX,
      // A row in a closed panel has no height.
      measureElement: (row) => row.offsetHeight || ESTIMATED_ROW_HEIGHT_PX,
      getScrollElement: () => scroller,
      rangeExtractor: (range) => this.#listMountedIndices(range),
      onChange: () => this.#queueUpdate(),
      scrollToFn: elementScroll,
      useAnimationFrameWithResizeObserver: true,
      observeElementOffset,
      observeElementRect,
    });
    this.#virtualizer._willUpdate();
  }

  /** Replaces the rows. The first `unchangedRowCount` keep their elements; if it is 0, the list scrolls to its start. */
  setSource(source: RowSource, unchangedRowCount = 0): void {
    this.#source = source;
    this.#htmlByIndex.clear();
    this.#cacheRows(0, source.firstRows);
    for (const [index, element] of this.#elementByIndex) {
      if (index < unchangedRowCount) continue;
      element.remove();
      this.#elementByIndex.delete(index);
    }
    this.#virtualizer.setOptions({ ...this.#virtualizer.options, count: source.rowCount });
    if (unchangedRowCount === 0) {
      this.#virtualizer.measure();
      this.#virtualizer.scrollToOffset(0);
    }
    this.#updateRows();
  }

  /** The visible rows, and the focused row: removing that would move the focus to the document's body. */
  #listMountedIndices(range: Range): number[] {
    const focusedRow = this.#container.querySelector<HTMLElement>(":scope > :focus-within");
    const focusedIndices = focusedRow ? [Number(focusedRow.dataset.index)] : [];
    return [...new Set([...defaultRangeExtractor(range), ...focusedIndices])].sort((left, right) => left - right);
  }

  /** Mounting a row measures it, which reports another change, so changes are batched. */
  #queueUpdate(): void {
    if (this.#isUpdateQueued) return;
    this.#isUpdateQueued = true;
    queueMicrotask(() => {
      this.#isUpdateQueued = false;
      this.#updateRows();
    });
  }

  #updateRows(): void {
    const items = this.#virtualizer.getVirtualItems();
    const visibleIndices = new Set(items.map(({ index }) => index));
    for (const [index, element] of this.#elementByIndex) {
      if (visibleIndices.has(index)) continue;
      element.remove();
      if (!element.hasAttribute("data-retain")) this.#elementByIndex.delete(index);
    }
    this.#container.style.height = `${this.#virtualizer.getTotalSize()}px`;

    const missingIndices: number[] = [];
    const addedElements: HTMLElement[] = [];
    let previousElement: HTMLElement | undefined;
    for (const { index, start } of items) {
      const element = this.#getOrCreateRow(index);
      if (!element) {
        missingIndices.push(index);
        continue;
      }
      element.style.top = `${start}px`;
      if (!element.parentNode) {
        this.#container.insertBefore(
          element,
          previousElement ? previousElement.nextSibling : this.#container.firstChild,
        );
        addedElements.push(element);
      }
      previousElement = element;
    }
    for (const element of [null, ...addedElements]) this.#virtualizer.measureElement(element);
    this.#virtualizer._willUpdate();
    if (missingIndices.length > 0) this.#loadRows(missingIndices).catch(this.#onError);
  }

  #getOrCreateRow(index: number): HTMLElement | undefined {
    const html = this.#htmlByIndex.get(index);
    if (html && !this.#elementByIndex.has(index)) {
      const element = createElement("template", { innerHTML: trustHtml(html) }).content
        .firstElementChild as HTMLElement;
      element.remove();
      element.dataset.index = String(index);
      this.#elementByIndex.set(index, element);
    }
    return this.#elementByIndex.get(index);
  }

  /** Keeps one request in flight, so that fast scrolling loads only the rows at which it stops. */
  async #loadRows(missingIndices: number[]): Promise<void> {
    const source = this.#source;
    if (this.#isLoading || !source) return;
    const startIndex = Math.max(0, Math.min(...missingIndices) - PREFETCH_ROW_COUNT);
    this.#isLoading = true;
    const rows = await source.loadRows(startIndex, Math.max(...missingIndices) + PREFETCH_ROW_COUNT).finally(() => {
      this.#isLoading = false;
    });
    if (source === this.#source) this.#cacheRows(startIndex, rows);
    this.#updateRows();
  }

  #cacheRows(startIndex: number, rows: string[]): void {
    if (this.#htmlByIndex.size > MAX_CACHED_ROW_COUNT) this.#htmlByIndex.clear();
    for (const [offset, html] of rows.entries()) this.#htmlByIndex.set(startIndex + offset, html);
  }
}
