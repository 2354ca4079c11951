// The panels displayed instead of a report: progress and errors.
import { type CheckError, isRefusal } from "../error.ts";
import type { Progress } from "../protocol/messages.ts";
import { createButton, createElement } from "../shared/dom.ts";

const STAGE_LABELS = { reading: "Reading the files", checking: "Checking the records" };

interface ProgressPanel {
  element: HTMLElement;
  updateProgress(progress: Progress): void;
}

export function createProgressPanel(onCancel: () => void): ProgressPanel {
  const stageLabel = createElement("span", {}, "Starting the check");
  const progressBar = createElement("progress");
  return {
    element: createElement(
      "div",
      { className: "hc-progress" },
      createElement("label", {}, stageLabel, progressBar),
      createButton("Cancel", onCancel),
    ),
    updateProgress({ stage, done, total }) {
      stageLabel.textContent = STAGE_LABELS[stage];
      if (total > 0) progressBar.value = done / total;
    },
  };
}

/** The panel has no status colour or icon, so that it cannot be mistaken for a verdict. */
export function createErrorPanel(error: CheckError, onRetry: () => void, onRemoveFiles?: () => void): HTMLElement {
  const removalLabel = `Remove ${error.files.length === 1 ? "this file" : `these ${error.files.length} files`} and continue`;
  const isCancelled = error.code === "cancelled";
  const failureTitle = isRefusal(error) ? "No verdict yet" : "The check could not run";
  const title = isCancelled ? "The check was cancelled" : failureTitle;
  return createElement(
    "div",
    { className: "hc-failure", role: "alert" },
    createElement("p", { className: "hc-failure-title" }, title),
    !isCancelled && createElement("p", {}, error.message, " ", createElement("code", {}, error.code)),
    !isRefusal(error) && createButton("Check again", onRetry),
    onRemoveFiles !== undefined && createButton(removalLabel, onRemoveFiles),
  );
}
