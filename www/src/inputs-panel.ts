// Collapses the file slots, keys and samples to one line while files are loaded.
import { createElement } from "../../pkg/src/shared/dom.ts";
import { type FileListEntry, isEmptyDirectory } from "./file-list.ts";
import { formatFileCount, sanitizeName } from "./file-list-view.ts";
import { getElement } from "./page.ts";

/** `empty` is the start screen. */
type InputsState = "empty" | "collapsed" | "expanded";

const MAX_LISTED_NAMES = 3;

const checkView = getElement("check-view");
const toggleButton = getElement("toggle-inputs");

export function setInputsState(state: InputsState): void {
  const focusedElement = document.activeElement;
  checkView.dataset.inputs = state;
  toggleButton.hidden = state === "empty";
  toggleButton.ariaExpanded = String(state === "expanded");
  // The new state may hide the focused control.
  if (focusedElement && !focusedElement.checkVisibility()) getElement("files").focus();
}

function formatNames(entries: FileListEntry[]): string {
  const names = entries.slice(0, MAX_LISTED_NAMES).map((entry) => sanitizeName(entry.name));
  if (entries.length > MAX_LISTED_NAMES) names.push("…");
  return names.join(", ");
}

/** The verifier receives only files, so its report cannot mention an empty directory. */
function renderEmptyDirectoryNotice(emptyDirectories: FileListEntry[]): void {
  const names = formatNames(emptyDirectories);
  const notice = getElement("empty-directories");
  // Rendering the live region again would repeat its announcement.
  if (names === (notice.querySelector("bdi")?.textContent ?? "")) return;
  const [subject, predicate] =
    emptyDirectories.length === 1
      ? ["The folder ", " is empty. If it should hold evidence or logs, copy or extract it again."]
      : [
          `${emptyDirectories.length} folders are empty: `,
          ". If they should hold evidence or logs, copy or extract them again.",
        ];
  notice.replaceChildren(...(names ? [subject, createElement("bdi", {}, names), predicate] : []));
}

/** Updates the collapsed line. `missingInput` names the file that the evidence most needs, if any. */
export function renderInputsLine(entries: FileListEntry[], isSample: boolean, missingInput: string | undefined): void {
  const fileCount = entries.reduce((sum, entry) => sum + entry.files.length, 0);
  toggleButton.replaceChildren(
    createElement("strong", {}, fileCount > 0 ? formatFileCount(fileCount) : "Files"),
    " ",
    createElement("span", {}, formatNames(entries)),
  );
  renderEmptyDirectoryNotice(entries.filter(isEmptyDirectory));
  checkView.classList.toggle("has-sample", isSample);
  const isAdding = entries.length > 0 && !isSample;
  getElement("files-label").textContent = isAdding ? `Add ${missingInput ?? "files"}` : "Choose files";
}

export function initializeInputsPanel(): void {
  toggleButton.onclick = () => setInputsState(checkView.dataset.inputs === "expanded" ? "collapsed" : "expanded");
}
