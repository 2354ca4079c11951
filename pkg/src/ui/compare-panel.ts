// The controls of the Compare panel.

import { runCheck, runComparison } from "../client/job-queue.ts";
import { toCheckError } from "../error.ts";
import type { ComparisonFormat } from "../protocol/messages.ts";
import { createButton, createElement, focusElement, saveBlob } from "../shared/dom.ts";
import { trustHtml } from "../shared/trusted-types.ts";
import { createRedactionCheckbox } from "./redaction.ts";
import type { ReportSession } from "./report-session.ts";
import { createProgressPanel } from "./status-panels.ts";

export function initializeComparePanel(body: HTMLElement, session: ReportSession): void {
  body.querySelector("[data-slot=baseline]")?.append(...createBaselineControls(session));
  body.querySelector("[data-slot=delivery]")?.append(...createDeliveryControls(session));
}

/** Returns a button, and the hidden file input that it opens. */
function createChooser(label: string, properties: Partial<HTMLInputElement>, onChoose: (files: File[]) => void) {
  const input = createElement("input", { type: "file", hidden: true, ...properties });
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) onChoose(files);
  };
  return [createButton(label, () => input.click()), input];
}

function createBaselineControls({ handle, applyBaseline }: ReportSession): HTMLElement[] {
  const errorMessage = createElement("p", { className: "hc-form-error", role: "alert" });
  const chooser = createChooser("Choose a saved report", {}, async ([baseline]) => {
    // With no files, a readable baseline is refused as `saved_report`. Testing it first keeps the displayed report.
    const error = await runCheck([], { baseline }).then(() => undefined, toCheckError);
    if (error?.code === "saved_report") applyBaseline(baseline);
    else errorMessage.textContent = error?.message ?? "";
  });
  const removeButton =
    handle.report.baseline && createButton("Remove the saved report", () => applyBaseline(undefined));
  return [createElement("div", { className: "hc-controls" }, ...chooser, removeButton ?? false), errorMessage];
}

function createDeliveryControls({ handle, context }: ReportSession): HTMLElement[] {
  const resultElement = createElement("div", { className: "hc-comparison" });
  const errorMessage = createElement("p", { className: "hc-form-error", role: "alert" });
  const orderSelect = createElement(
    "select",
    { onchange: () => void showComparison() },
    createElement("option", { value: "later" }, "a later delivery"),
    createElement("option", { value: "earlier" }, "an earlier delivery"),
    createElement("option", { value: "supplement" }, "a supplement to these files"),
  );
  let otherFiles: File[] = [];
  let controller: AbortController | undefined;

  /** Resolves to `undefined` if the comparison fails or is cancelled. */
  async function compareDeliveries(format: ComparisonFormat, redact: boolean): Promise<string | undefined> {
    controller?.abort();
    const ownController = new AbortController();
    controller = ownController;
    const signal = AbortSignal.any([ownController.signal, handle.options.signal]);
    const progressPanel = createProgressPanel(() => ownController.abort());
    errorMessage.replaceChildren();
    errorMessage.after(progressPanel.element);
    const laterFiles = orderSelect.value === "supplement" ? [...handle.files, ...otherFiles] : otherFiles;
    const [oldFiles, newFiles] =
      orderSelect.value === "earlier" ? [otherFiles, handle.files] : [handle.files, laterFiles];
    try {
      const options = {
        ...handle.options,
        baseline: undefined,
        redact,
        signal,
        onProgress: progressPanel.updateProgress,
      };
      return await runComparison(oldFiles, newFiles, options, format);
    } catch (error) {
      if (!signal.aborted) errorMessage.textContent = toCheckError(error).message;
      return undefined;
    } finally {
      if (progressPanel.element.matches(":focus-within")) orderSelect.focus();
      progressPanel.element.remove();
    }
  }

  function createDownloadControls(): HTMLElement {
    const { label, checkbox } = createRedactionCheckbox();
    const createDownloadButton = (text: string, format: ComparisonFormat, baseName: string, type: string) =>
      createButton(text, async () => {
        const content = await compareDeliveries(format, checkbox.checked);
        if (content) saveBlob(new Blob([content], { type }), await handle.renderPart("exportName", context, baseName));
      });
    return createElement(
      "div",
      { className: "hc-controls" },
      createDownloadButton("Download the comparison", "document", "comparison.html", "text/html"),
      createDownloadButton("Download it as JSON", "json", "comparison.json", "application/json"),
      label,
    );
  }

  async function showComparison(): Promise<void> {
    if (otherFiles.length === 0) return;
    resultElement.replaceChildren();
    const html = await compareDeliveries("screen", false);
    if (!html) return;
    resultElement.innerHTML = trustHtml(html);
    resultElement.querySelector("dl")?.after(createDownloadControls());
    // Arrow keys change the selection, so it keeps the focus.
    if (!orderSelect.matches(":focus")) focusElement(resultElement.firstElementChild as HTMLElement);
  }

  const handleChoice = (files: File[]) => {
    otherFiles = files;
    void showComparison();
  };
  const controls = createElement(
    "div",
    { className: "hc-controls" },
    createElement("label", {}, "The other files are ", orderSelect),
    ...createChooser("Choose files", { multiple: true }, handleChoice),
    ...createChooser("Choose a folder", { webkitdirectory: true }, handleChoice),
  );
  return [controls, errorMessage, resultElement];
}
