import casesCss from "../../src/view/cases.css";
import reportCss from "../../src/view/report.css";
import { formatCurrentTime } from "./client/exports.ts";
import type { FileInput } from "./client/files.ts";
import { runRetainedCheck } from "./client/job-queue.ts";
import { type CheckError, createCancelledError, toCheckError } from "./error.ts";
import {
  BOOLEAN_OPTION,
  CASE_OPTION_SCHEMA,
  type CaseOptions,
  FUNCTION_OPTION,
  type OptionSchema,
  STRING_OPTION,
  validateOptions,
} from "./options.ts";
import type { Report } from "./report.ts";
import { adoptStyles, createButton, createElement, focusElement } from "./shared/dom.ts";
import { CaseNavigator } from "./ui/case-navigator.ts";
import compareCss from "./ui/compare.css";
import { NO_KEYS, openKeysDialog, toKeyOptions, type UserKeys } from "./ui/keys-dialog.ts";
import { ReportView, type ReportViewListener } from "./ui/report-view.ts";
import resultCss from "./ui/result.css";
import { createErrorPanel, createProgressPanel } from "./ui/status-panels.ts";
import workspaceCss from "./ui/workspace.css";

export { NO_KEYS, type UserKeys } from "./ui/keys-dialog.ts";

declare global {
  interface GlobalEventHandlersEventMap {
    "handoff-report": CustomEvent<Report>;
    "handoff-error": CustomEvent<CheckError>;
  }
}

/** Files, or a function that loads them. Its `signal` aborts when the check is cancelled or replaced. */
export type FileSource = readonly FileInput[] | ((signal: AbortSignal) => Promise<readonly FileInput[]>);

export interface ShowOptions extends CaseOptions {
  /** Shows only the summary, with a button that expands the rest. */
  compact?: boolean;
  /** Shows only `badge`, `card`, `ceiling`, `diagram`, `timeline` or the finding with this code. */
  excerpt?: string | undefined;
  /** Adds a notice if the report contradicts these terms, until the user changes the files or the keys. */
  expect?: string | undefined;
  /** If `false`, a button that adds files is displayed only if it has a handler, such as `onAddArchive`. */
  fileChooser?: boolean;
  /** Focuses the verdict and scrolls it into view. */
  focus?: boolean;
  /** A label above the verdict, such as "Sample", which is also printed. */
  label?: string | undefined;
  /** The URL of the manual's directory, which codes link to. */
  manual?: string | undefined;
  /** Checks without the view's `keys`, unless the user applies them from this report. */
  ignoreKeys?: boolean;
  /** Handles the "Add the archive" button. By default it opens a file chooser and repeats the check with its files. */
  onAddArchive?: (() => void) | undefined;
  /** Handles the buttons that add other missing files, such as "Add the bundle". It has the same default. */
  onAddFiles?: (() => void) | undefined;
  /** Adds a button to the refusal of unreadable files, if other files remain. It is called with their names. */
  onRemoveFiles?: ((names: string[]) => void) | undefined;
  /** Adds a history entry when a case is opened, so that the browser's Back button returns to the table. */
  useHistory?: boolean;
}

const SHOW_OPTION_SCHEMA: OptionSchema<ShowOptions> = {
  compact: BOOLEAN_OPTION,
  excerpt: STRING_OPTION,
  expect: STRING_OPTION,
  fileChooser: BOOLEAN_OPTION,
  focus: BOOLEAN_OPTION,
  label: STRING_OPTION,
  manual: STRING_OPTION,
  ignoreKeys: BOOLEAN_OPTION,
  onAddArchive: FUNCTION_OPTION,
  onAddFiles: FUNCTION_OPTION,
  onRemoveFiles: FUNCTION_OPTION,
  useHistory: BOOLEAN_OPTION,
  ...CASE_OPTION_SCHEMA,
};

/** One call of `show`. */
interface CheckRun {
  /** Replaced by the files once they are loaded. */
  source: FileSource;
  options: ShowOptions;
  /** The files before the user added any with the file chooser. */
  originalFiles?: readonly FileInput[] | undefined;
  /** The files that the user added with "Add witness files". They never carry over to another call of `show`. */
  witnessFiles?: readonly FileInput[] | undefined;
  /** The saved report that the user chose. It never carries over to another call of `show`. */
  baseline?: FileInput | undefined;
  controller: AbortController;
}

/**
 * Checks files and displays the progress, then the report or the error.
 * It dispatches `handoff-report` or `handoff-error`, except for a check that another has replaced.
 */
export class ResultView {
  /** The user's keys, which every later check uses. */
  keys: UserKeys = NO_KEYS;
  /** Called after the keys dialog or `applyKeys` has changed `keys`. */
  onKeysChange: (() => void) | undefined;
  readonly #element = createElement("div", { className: "hc-report" });
  #currentRun: CheckRun | undefined;
  #reportView: ReportView | undefined;

  /** Appends the view to `parent`, which must be in a document or a shadow root. */
  constructor(parent: HTMLElement | ShadowRoot) {
    parent.append(this.#element);
    const root = parent.getRootNode();
    adoptStyles(
      root instanceof ShadowRoot ? root : document,
      reportCss + casesCss + resultCss + workspaceCss + compareCss,
    );
    // A dialog returns the focus to its opener, which a new result may have removed.
    parent.addEventListener("close", () => this.#recoverFocus(), { capture: true });
  }

  /** The displayed report. */
  get report(): Report | undefined {
    return this.#reportView?.report;
  }

  /** Replaces the displayed result. Resolves to the report, or to `undefined` if there is none. Never rejects. */
  async show(source: FileSource, options: ShowOptions = {}): Promise<Report | undefined> {
    return this.#startRun({ source, options, controller: new AbortController() });
  }

  /** Cancels any check and empties the view. */
  clear(): void {
    this.#currentRun?.controller.abort();
    this.#currentRun = undefined;
    this.#reportView = undefined;
    this.#replaceContent();
  }

  /** Opens the keys dialog, and passes its result to `applyKeys`. */
  editKeys(): void {
    openKeysDialog(this.#element, this.keys, undefined, (keys) => this.applyKeys(keys));
  }

  /** Sets `keys`, and repeats the current check unless it has the option `ignoreKeys`. */
  applyKeys(keys: UserKeys): void {
    this.keys = keys;
    this.onKeysChange?.();
    if (this.#currentRun && !this.#currentRun.options.ignoreKeys) this.#repeatRun(this.#currentRun);
  }

  /**
   * Resolves to a function that switches the report to its print layout until printing ends, or to `undefined` if no
   * report is displayed by then. The function is synchronous, so a `beforeprint` listener can call it.
   */
  async preparePrint(): Promise<(() => void) | undefined> {
    return this.#reportView?.preparePrint().catch(() => undefined);
  }

  async #startRun(run: CheckRun): Promise<Report | undefined> {
    this.clear();
    this.#currentRun = run;
    try {
      validateOptions("show", run.options, SHOW_OPTION_SCHEMA);
      return await this.#executeRun(run);
    } catch (error) {
      this.#showError(run, error);
      return undefined;
    }
  }

  async #executeRun(run: CheckRun): Promise<Report> {
    const { source, options } = run;
    const { signal } = run.controller;
    const progressPanel = createProgressPanel(() => this.#showError(run, createCancelledError()));
    this.#element.append(progressPanel.element);
    if (options.focus) progressPanel.element.scrollIntoView({ block: "nearest" });

    const files = typeof source === "function" ? await source(signal) : source;
    run.source = files;
    const keyOptions = toKeyOptions(options.ignoreKeys ? NO_KEYS : this.keys);
    const handle = await runRetainedCheck(files, {
      ...keyOptions,
      case: options.case,
      singleCase: options.singleCase,
      witness: run.witnessFiles,
      baseline: run.baseline,
      signal,
      onProgress: progressPanel.updateProgress,
    });
    const context = {
      manual: options.manual && toDirectoryUrl(options.manual),
      label: options.label,
      checkedAt: formatCurrentTime(),
    };
    const listener: ReportViewListener = {
      onError: (error) => this.#showError(run, error),
      onOpenCase: (caseIndex) => caseNavigator.openCase(caseIndex),
      onBaseline: (baseline) => this.#repeatRun({ ...run, baseline }),
      onAction: (action, key) => {
        if (action === "single-case" || action === "all-cases") {
          return this.#repeatRun({ ...run, options: { ...run.options, singleCase: action === "single-case" } });
        }
        if (action === "add-witness") return this.#addWitnessFiles(run);
        if (action === "clear-witness") return this.#repeatRun({ ...run, witnessFiles: undefined });
        if (action !== "add-archive" && action !== "add-files") return this.#editKeysFromReport(run, key);
        const onAdd = getAddHandler(options, action);
        if (onAdd) return onAdd();
        const originalFiles = run.originalFiles ?? files;
        this.#openFileChooser((addedFiles) =>
          this.#repeatRun({ ...run, source: [...files, ...addedFiles], originalFiles }),
        );
      },
    };
    const reportView = new ReportView(handle, context, listener);
    const caseHost = {
      createView: (caseIndex: number) => new ReportView(handle, { ...context, caseIndex }, listener),
      mountView: (view: ReportView, isNew: boolean, ...leadingElements: HTMLElement[]) => {
        if (options.fileChooser === false) removeUnhandledButtons(view.element, options);
        if (isNew)
          return this.#mountReportView(view, { compact: options.compact ?? false, focus: true }, leadingElements);
        this.#reportView = view;
        this.#replaceContent(view.element);
        this.#addRestoreButton(run);
      },
      onError: listener.onError,
    };
    const caseNavigator = new CaseNavigator(reportView, caseHost, signal, options.useHistory ?? false);
    await (options.excerpt ? reportView.renderExcerpt(options.excerpt) : reportView.renderSummary());
    const mismatchNotice = options.expect ? await reportView.createMismatchNotice(options.expect) : undefined;
    signal.throwIfAborted();
    if (options.fileChooser === false) removeUnhandledButtons(reportView.element, options);
    this.#mountReportView(reportView, options);
    if (mismatchNotice) this.#element.prepend(mismatchNotice);
    this.#addRestoreButton(run);
    if (!options.compact && !options.excerpt) await reportView.expandDetails();
    signal.throwIfAborted();
    this.#dispatchResult("handoff-report", handle.report);
    return handle.report;
  }

  #repeatRun(run: CheckRun): void {
    // If the files were never loaded, the initial state is retried. Its loader may still complete `run.options`.
    const options = typeof run.source === "function" ? run.options : { ...run.options, expect: undefined, focus: true };
    void this.#startRun({ ...run, options, controller: new AbortController() });
  }

  /** If the user added files to `run`, prepends a button that repeats it without them. */
  #addRestoreButton(run: CheckRun): void {
    const { originalFiles } = run;
    if (!originalFiles) return;
    const restoreFiles = () => this.#repeatRun({ ...run, source: originalFiles, originalFiles: undefined });
    const button = createButton("Remove the added files", restoreFiles);
    this.#element.prepend(createElement("div", { className: "hc-controls hc-restore" }, button));
  }

  #showError(run: CheckRun, cause: unknown): void {
    if (run.controller.signal.aborted) return;
    const error = toCheckError(cause);
    const refusedNames = error.files.map((file) => file.name);
    const canRemoveFiles = refusedNames.length > 0 && refusedNames.length < run.source.length;
    const onRemoveFiles = canRemoveFiles ? run.options.onRemoveFiles?.bind(undefined, refusedNames) : undefined;
    const panel = createErrorPanel(error, () => this.#repeatRun(run), onRemoveFiles);
    this.clear();
    this.#element.append(panel);
    this.#addRestoreButton(run);
    if (this.#element.matches(":focus")) focusElement(panel);
    this.#dispatchResult("handoff-error", error);
    // `options` is null if that is the error.
    if (run.options?.focus) panel.scrollIntoView({ block: "nearest" });
  }

  #mountReportView(
    reportView: ReportView,
    { compact, excerpt, focus }: ShowOptions,
    leadingElements: HTMLElement[] = [],
  ): void {
    this.#reportView = reportView;
    this.#replaceContent(...leadingElements, reportView.element);
    if (excerpt) reportView.initializeExcerpt();
    else if (compact) reportView.collapseDetails();
    else reportView.showWorkspace();
    const { verdictHeading } = reportView;
    if (verdictHeading && (focus || this.#element.matches(":focus"))) focusElement(verdictHeading);
    if (!focus) return;
    this.#element.scrollIntoView({ block: compact ? "nearest" : "start" });
    // A host's scroll margin, which keeps its own header in view, must not push the summary out of view.
    if (!compact) reportView.element.querySelector(".hc-summary")?.scrollIntoView({ block: "nearest" });
  }

  /** Replaces the view's children. If one has the focus, the view takes it, so that it does not drop to the body. */
  #replaceContent(...children: HTMLElement[]): void {
    if (this.#element.matches(":focus-within")) focusElement(this.#element);
    this.#element.replaceChildren(...children);
  }

  #recoverFocus(): void {
    const { activeElement, body } = this.#element.ownerDocument;
    const isFocusLost = activeElement === body || activeElement?.closest("dialog:not([open])");
    if (isFocusLost) focusElement(this.#reportView?.verdictHeading ?? this.#element);
  }

  #editKeysFromReport(run: CheckRun, keyToName: string | undefined): void {
    openKeysDialog(this.#element, this.keys, keyToName, (keys) => {
      run.options = { ...run.options, ignoreKeys: false };
      this.applyKeys(keys);
    });
  }

  #addWitnessFiles(run: CheckRun): void {
    this.#openFileChooser((addedFiles) => {
      // A second download replaces the file of the same name.
      const keptFiles = (run.witnessFiles ?? []).filter((file) => !addedFiles.some(({ name }) => name === file.name));
      this.#repeatRun({ ...run, witnessFiles: [...keptFiles, ...addedFiles] });
    });
  }

  #openFileChooser(onChoose: (files: File[]) => void): void {
    const input = createElement("input", { type: "file", multiple: true, hidden: true });
    // Replacing the result detaches `input`, and makes the selection obsolete.
    input.onchange = () => input.isConnected && onChoose([...(input.files ?? [])]);
    this.#element.append(input);
    input.click();
  }

  #dispatchResult(type: "handoff-report" | "handoff-error", detail: Report | CheckError): void {
    this.#element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

function getAddHandler(options: ShowOptions, action: string | undefined): (() => void) | undefined {
  return action === "add-archive" ? options.onAddArchive : options.onAddFiles;
}

function removeUnhandledButtons(parent: HTMLElement, options: ShowOptions): void {
  for (const button of parent.querySelectorAll<HTMLElement>("[data-action=add-archive], [data-action=add-files]")) {
    if (!getAddHandler(options, button.dataset.action)) button.remove();
  }
}

/** Returns `url` with a final slash, and without a final `index.html`. */
function toDirectoryUrl(url: string): string {
  return url.replace(/(^|\/)index\.html$/, "$1.").replace(/\/\.$|\/?$/, "/");
}
