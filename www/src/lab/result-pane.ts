// Checks a workspace, and displays the verdicts before and after, the changes, the report and the downloads.
import type { Report } from "handoff-check";
import type { Lab, Workspace } from "handoff-check/lab";
import { NO_KEYS, ResultView, type UserKeys } from "handoff-check/result";
import { createElement, focusElement } from "../../../pkg/src/shared/dom.ts";
import { manualUrl } from "../page.ts";
import { type ProblemListener, renderDownloads, renderEditList, renderProblems, renderVerdict } from "./outcome.ts";
import { ReportSwapper } from "./report-swapper.ts";
import { createState, type PlaygroundState } from "./url-state.ts";

export interface ResultPaneListener extends ProblemListener {
  onAddArchive(): void;
  onKeysChange(keys: UserKeys): void;
  onReport(report: Report | undefined): void;
}

interface CheckRequest {
  workspace: Workspace;
  keyNames: PlaygroundState["keyNames"];
}

export class ResultPane {
  readonly verdictElement = createElement("div", { className: "hc-report lab-verdicts", role: "status" });
  readonly element: HTMLElement;
  readonly #lab: Lab;
  readonly #listener: ResultPaneListener;
  readonly #changePanel = createElement("div", { className: "hc-report lab-changes" });
  readonly #downloadPanel = createElement("div", { className: "hc-report lab-downloads" });
  readonly #reports: ReportSwapper;
  /** Detached from the document. Only its verdict is copied to the page. */
  readonly #baselineElement = createElement("div");
  readonly #baselineView = new ResultView(this.#baselineElement);
  #baselineKey: string | undefined;
  #displayedWorkspace: Workspace | undefined;
  #pendingRequest: CheckRequest | undefined;
  #latestRequest: CheckRequest | undefined;
  #isRunning = false;

  constructor(lab: Lab, listener: ResultPaneListener) {
    this.#lab = lab;
    this.#listener = listener;
    this.#reports = new ReportSwapper({
      onKeysChange: listener.onKeysChange,
      onResultChange: (report) => this.#handleResultChange(report),
    });
    this.element = createElement(
      "section",
      { className: "lab-output", ariaLabel: "Playground result" },
      ...[this.#changePanel, this.#reports.element, this.#downloadPanel],
    );
  }

  /** Checks `workspace` after any running check. Cancelling that one would terminate the worker, which is slower. */
  async requestCheck(workspace: Workspace, keyNames: CheckRequest["keyNames"]): Promise<void> {
    this.#pendingRequest = { workspace, keyNames };
    this.#latestRequest = this.#pendingRequest;
    this.verdictElement.ariaBusy = "true";
    this.element.ariaBusy = "true";
    if (this.#isRunning) return;
    this.#isRunning = true;
    try {
      for (let request = this.#takeRequest(); request; request = this.#takeRequest()) await this.#runCheck(request);
    } finally {
      this.#isRunning = false;
    }
  }

  #handleResultChange(report: Report | undefined): void {
    const request = this.#latestRequest;
    // "Check again" repeats only the displayed check, but the same failure has also left the baseline without a report.
    if (report && request && !this.#baselineView.report) void this.requestCheck(request.workspace, request.keyNames);
    else if (this.#displayedWorkspace) this.#showOutcome(this.#displayedWorkspace, report);
  }

  #takeRequest(): CheckRequest | undefined {
    const request = this.#pendingRequest;
    this.#pendingRequest = undefined;
    return request;
  }

  async #runCheck({ workspace, keyNames }: CheckRequest): Promise<void> {
    let report: Report | undefined;
    if (workspace.problems.length === 0) {
      await this.#updateBaseline(workspace);
      if (this.#pendingRequest) return;
      const keys = {
        ...NO_KEYS,
        expected: workspace.expected_keys,
        isPinned: workspace.are_keys_pinned,
        names: keyNames,
      };
      report = await this.#reports.prepareReport(workspace.files, keys, {
        label: workspace.edits.length > 0 ? "Modified sample" : "Sample",
        manual: manualUrl,
        fileChooser: false,
        onAddArchive: workspace.is_archive_omitted ? this.#listener.onAddArchive : undefined,
      });
      if (this.#pendingRequest) return this.#reports.discardReport();
    }
    this.#reports.swapReports();
    this.#showOutcome(workspace, report);
  }

  /** Checks the sample or scenario of `workspace` without any change, unless that is the current baseline. */
  async #updateBaseline({ options }: Workspace): Promise<void> {
    const baselineOptions = { ...createState(options).options, has_archive: options.has_archive };
    const baselineKey = JSON.stringify(baselineOptions);
    if (baselineKey === this.#baselineKey) return;
    const report = await this.#baselineView.show(this.#lab.buildWorkspace(baselineOptions).files, { compact: true });
    this.#baselineKey = report && baselineKey;
  }

  #showOutcome(workspace: Workspace, report: Report | undefined): void {
    this.#displayedWorkspace = workspace;
    const hasProblems = workspace.problems.length > 0;
    const hadFocus = this.element.matches(":focus-within");
    this.#changePanel.replaceChildren(
      ...(hasProblems ? renderProblems(workspace.problems, this.#listener) : renderEditList(workspace.edits, report)),
    );
    this.#downloadPanel.replaceChildren(...(hasProblems ? [] : renderDownloads(workspace)));
    const fallbackText = hasProblems ? `No verdict. ${workspace.problems[0]?.message}` : "The check could not run.";
    this.verdictElement.replaceChildren(
      ...(this.#renderComparison(workspace, report) ?? [createElement("p", {}, fallbackText)]),
    );
    this.verdictElement.ariaBusy = "false";
    this.element.ariaBusy = "false";
    if (hadFocus && !this.element.matches(":focus-within")) focusElement(this.element);
    this.#listener.onReport(report);
  }

  #renderComparison(workspace: Workspace, report: Report | undefined): HTMLElement[] | undefined {
    const { edits, expected_keys, options } = workspace;
    const baselineReport = this.#baselineView.report;
    if (!baselineReport || !report) return undefined;
    const { attained, news: changeSummary } = this.#lab.compareReports(baselineReport, report);
    if (edits.length === 0 && expected_keys.length === 0) {
      const action =
        options.scenario_id === null ? "Change a part under Inspect and edit" : "Flip a switch or edit a part";
      const hint = `${action}, and the new verdict appears here.`;
      return [
        renderVerdict("This example", this.#reports.visibleElement, attained[1]),
        createElement("p", { className: "lab-hint" }, hint),
      ];
    }
    return [
      renderVerdict("Before changes", this.#baselineElement, attained[0]),
      renderVerdict("After", this.#reports.visibleElement, attained[1]),
      createElement("p", { className: "lab-change-summary" }, changeSummary),
    ];
  }
}
