// Displays a report while the next one is prepared out of sight, so that nothing flickers or scrolls between them.
import type { FileInput, Report } from "handoff-check";
import { ResultView, type ShowOptions, type UserKeys } from "handoff-check/result";
import { createElement, focusElement } from "../../../pkg/src/shared/dom.ts";

export interface ReportSwapperListener {
  onKeysChange(keys: UserKeys): void;
  /** Called when the displayed view repeats its check by itself, or fails. */
  onResultChange(report: Report | undefined): void;
}

interface Slot {
  element: HTMLElement;
  view: ResultView;
}

export class ReportSwapper {
  readonly element = createElement("div", { className: "lab-result" });
  #visibleSlot: Slot;
  #hiddenSlot: Slot;

  constructor(listener: ReportSwapperListener) {
    const createSlot = (inert: boolean): Slot => {
      const element = this.element.appendChild(createElement("div", { inert }));
      const view = new ResultView(element);
      view.onKeysChange = () => {
        // Otherwise the view would repeat the check itself.
        view.clear();
        listener.onKeysChange(view.keys);
      };
      for (const type of ["handoff-report", "handoff-error"]) {
        element.addEventListener(type, () => element.inert || listener.onResultChange(view.report));
      }
      return { element, view };
    };
    this.#visibleSlot = createSlot(false);
    this.#hiddenSlot = createSlot(true);
  }

  /** Checks `files` in the hidden view. */
  prepareReport(files: readonly FileInput[], keys: UserKeys, options: ShowOptions): Promise<Report | undefined> {
    this.#hiddenSlot.view.keys = keys;
    return this.#hiddenSlot.view.show(files, options);
  }

  /** Displays the prepared result, and discards the previous one. */
  swapReports(): void {
    const hadFocus = this.element.matches(":focus-within");
    [this.#visibleSlot, this.#hiddenSlot] = [this.#hiddenSlot, this.#visibleSlot];
    const { element } = this.#visibleSlot;
    element.inert = false;
    if (hadFocus) focusElement(element.querySelector<HTMLElement>(".hc-verdict") ?? element);
    this.#hiddenSlot.element.inert = true;
    this.#hiddenSlot.view.clear();
  }

  /** Discards the prepared result. */
  discardReport(): void {
    this.#hiddenSlot.view.clear();
  }

  /** The element that contains the displayed result. */
  get visibleElement(): HTMLElement {
    return this.#visibleSlot.element;
  }
}
