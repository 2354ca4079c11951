// Handles the events that add files: a drop, a selection and a paste.
import { getDroppedItems, listDroppedItems } from "./file-drop.ts";
import { type FileListEntry, groupFiles } from "./file-list.ts";

/** Lists files, and rejects without further reads once `signal` aborts. It can then be called again. */
export type EntryLoader = (signal: AbortSignal) => Promise<FileListEntry[]>;

/** Calls `onDrop` for files and directories dropped anywhere in the window. */
export function registerDropHandler(onDrop: (loadEntries: EntryLoader) => void): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  const setHighlight = (isEnabled: boolean) => document.body.classList.toggle("dragging", isEnabled);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setHighlight(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || setHighlight(false));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    setHighlight(false);
    const droppedItems = getDroppedItems(event.dataTransfer);
    onDrop((signal) => listDroppedItems(droppedItems, signal));
  });
}

/** Calls `onSelect` for the files selected in `input`, including any that were selected before this call. */
export function registerInputHandler(input: HTMLInputElement, onSelect: (loadEntries: EntryLoader) => void): void {
  const handleSelection = () => {
    const selectedFiles = [...(input.files ?? [])];
    if (selectedFiles.length === 0) return;
    // The reset makes selecting the same file fire `change` again.
    input.value = "";
    onSelect((signal) => groupFiles(selectedFiles, signal));
  };
  input.onchange = handleSelection;
  handleSelection();
}

/** Calls `onPaste` for files, or JSON text, pasted outside a form field. The text becomes the file `pasted.json`. */
export function registerPasteHandler(onPaste: (loadEntries: EntryLoader) => void): void {
  addEventListener("paste", (event) => {
    const [target] = event.composedPath();
    const isInField =
      target instanceof Element && target.closest("textarea, input:not([type=file]), [contenteditable]");
    if (isInField || !event.clipboardData) return;
    const files = [...event.clipboardData.files];
    const text = event.clipboardData.getData("text/plain");
    if (files.length === 0 && /^\s*[[{]/.test(text)) files.push(new File([text], "pasted.json"));
    if (files.length === 0) return;
    event.preventDefault();
    onPaste((signal) => groupFiles(files, signal));
  });
}
