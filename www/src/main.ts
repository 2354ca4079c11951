import { CheckError } from "handoff-check";
import { ResultView } from "handoff-check/result";
import { loadSample } from "handoff-check/samples";
import { type EntryLoader, registerDropHandler, registerInputHandler, registerPasteHandler } from "./file-input.ts";
import {
  assignRefusals,
  assignRoles,
  collectFiles,
  type FileListEntry,
  findStaleEntries,
  groupFiles,
  type LoadedFile,
  mergeEntries,
  removeFiles,
} from "./file-list.ts";
import { findMissingInput, renderFileList } from "./file-list-view.ts";
import { initializeInputsPanel, renderInputsLine, setInputsState } from "./inputs-panel.ts";
import { initializeKeysPanel } from "./keys-panel.ts";
import { getElement, manualUrl } from "./page.ts";
import { registerPrintHandlers } from "./print.ts";
import { getCurrentView, showCheckView, startRouter } from "./router.ts";
import { warmUpVerifier } from "./warm-up.ts";

interface ActiveSample {
  name: string;
  deferredArchive: LoadedFile[];
}

const fileInput = getElement<HTMLInputElement>("files");
const sampleButtons = [...document.querySelectorAll<HTMLButtonElement>("[data-sample]")];
const resultView = new ResultView(getElement("result"));

let entries: FileListEntry[] = [];
let hasStartedCheck = false;
/** Set while `entries` belong to a sample. The user's files replace a sample, and are never merged with it. */
let activeSample: ActiveSample | undefined;
/** The loads in progress. They run concurrently, and are merged into `entries` in the order of their requests. */
let loadQueue = createLoadQueue();
/** The loads that Cancel interrupted. "Check again" repeats them, and any other check discards them. */
let cancelledLoaders: EntryLoader[] = [];

function createLoadQueue() {
  const pendingLoaders = new Set<EntryLoader>();
  return { controller: new AbortController(), tail: Promise.resolve(), pendingLoaders, errors: [] as unknown[] };
}

/** Stops all loads in progress and discards their files. */
function abortLoads(): void {
  loadQueue.controller.abort();
  loadQueue = createLoadQueue();
}

function resetState(): void {
  abortLoads();
  entries = [];
  activeSample = undefined;
}

function renderInputs(): void {
  renderFileList(entries, resultView.report, { onChoose: openFileChooser, onRemove: removeEntries });
  renderInputsLine(entries, activeSample !== undefined, findMissingInput(resultView.report));
  getElement("clear").hidden = entries.length === 0;
  for (const button of sampleButtons) button.ariaPressed = String(button.dataset.sample === activeSample?.name);
}

/** Removes the displayed result immediately, waits for the loads in progress, and checks `entries`. */
function startCheck({ clearIfEmpty = false } = {}): void {
  hasStartedCheck = true;
  let attemptCount = 0;
  // "Check again" calls this again, unless it has returned files.
  const getFiles = async (signal: AbortSignal) => {
    const isRetry = attemptCount++ > 0;
    if (isRetry) for (const loadEntries of cancelledLoaders) enqueueLoad(loadEntries);
    cancelledLoaders = [];
    await loadQueue.tail;
    signal.throwIfAborted();
    // A failed load is reported once. "Check again" continues without its files.
    if (loadQueue.errors.length > 0) throw loadQueue.errors.splice(0)[0];
    if (activeSample && entries.length === 0) await loadSampleEntries(activeSample, signal);
    assignRefusals(entries, []);
    renderInputs();
    if ((clearIfEmpty || isRetry) && entries.length === 0) {
      resultView.clear();
      setInputsState("empty");
    }
    return collectFiles(entries);
  };
  void resultView.show(getFiles, {
    focus: true,
    manual: manualUrl,
    label: activeSample && "Sample",
    ignoreKeys: activeSample !== undefined,
    onAddArchive: addArchive,
    onRemoveFiles: removeRefusedFiles,
    useHistory: true,
    onAddFiles: () => fileInput.click(),
  });
}

function loadAndCheck(loadEntries: EntryLoader): void {
  enqueueLoad(loadEntries);
  collapseInputsAndCheck();
}

function enqueueLoad(loadEntries: EntryLoader): void {
  const queue = loadQueue;
  const { signal } = queue.controller;
  queue.pendingLoaders.add(loadEntries);
  queue.tail = Promise.allSettled([loadEntries(signal), queue.tail]).then(async ([result]) => {
    const staleEntries = new Set(result.status === "fulfilled" ? await findStaleEntries(entries, result.value) : []);
    if (signal.aborted) return;
    queue.pendingLoaders.delete(loadEntries);
    entries = entries.filter((entry) => !staleEntries.has(entry));
    if (result.status === "fulfilled") entries = mergeEntries(entries, result.value);
    else queue.errors.push(result.reason);
  });
}

function collapseInputsAndCheck(): void {
  renderInputsLine(entries, activeSample !== undefined, undefined);
  setInputsState("collapsed");
  startCheck();
}

function openFileChooser(): void {
  // The clicked placeholder is about to be re-rendered, which would drop the focus.
  fileInput.focus();
  fileInput.click();
}

function addUserFiles(loadEntries: EntryLoader): void {
  if (activeSample) resetState();
  showCheckView();
  loadAndCheck(loadEntries);
}

function removeEntries(removedEntries: FileListEntry[]): void {
  const removedSet = new Set(removedEntries);
  fileInput.focus();
  entries = entries.filter((entry) => !removedSet.has(entry));
  const removedArchives = removedEntries.filter((entry) => entry.role === "receipts_archive");
  activeSample?.deferredArchive.push(...removedArchives.flatMap((entry) => entry.files));
  if (activeSample && entries.length === 0) resetState();
  startCheck({ clearIfEmpty: true });
}

function removeRefusedFiles(names: string[]): void {
  entries = removeFiles(entries, names);
  startCheck();
}

function removeAllEntries(): void {
  abortLoads();
  removeEntries(entries);
}

function addArchive(): void {
  const archiveFiles = activeSample?.deferredArchive.splice(0) ?? [];
  if (archiveFiles.length > 0) loadAndCheck((signal) => groupFiles(archiveFiles, signal));
  else fileInput.click();
}

function showSample(name: string): void {
  resetState();
  activeSample = { name, deferredArchive: [] };
  collapseInputsAndCheck();
}

async function loadSampleEntries(sample: ActiveSample, signal: AbortSignal): Promise<void> {
  const { files, archive } = await loadSample(sample.name);
  const sampleEntries = await groupFiles(files, signal);
  signal.throwIfAborted();
  entries = sampleEntries;
  sample.deferredArchive = archive;
}

let isPlaygroundLoaded = false;

async function loadPlayground(): Promise<void> {
  if (isPlaygroundLoaded) return;
  isPlaygroundLoaded = true;
  const container = getElement("tamper-lab");
  container.replaceChildren();
  try {
    const { openLab } = await import("./lab/index.ts");
    await openLab(container);
  } catch (error) {
    isPlaygroundLoaded = false;
    const explanation = error instanceof CheckError ? error.message : "Check the connection, and reload the page.";
    container.textContent = `The playground could not be loaded. ${explanation}`;
  }
}

// The first check reports any failure.
warmUpVerifier(() => !hasStartedCheck && getCurrentView() === "check").catch(() => {});

registerDropHandler(addUserFiles);
registerPasteHandler((loadEntries) => getCurrentView() === "check" && addUserFiles(loadEntries));
getElement("clear").onclick = removeAllEntries;
for (const button of sampleButtons) button.onclick = () => showSample(button.dataset.sample ?? "");
getElement("result").addEventListener("handoff-report", ({ detail: report }) => {
  assignRefusals(entries, []);
  assignRoles(entries, report);
  renderInputs();
});
getElement("result").addEventListener("handoff-error", ({ detail: error }) => {
  if (error.code === "cancelled") {
    cancelledLoaders = [...loadQueue.pendingLoaders];
    abortLoads();
  }
  assignRefusals(entries, error.files);
  renderInputs();
  setInputsState(entries.length > 0 ? "expanded" : "empty");
});
initializeKeysPanel(resultView);
registerPrintHandlers(resultView);
initializeInputsPanel();
renderInputs();
startRouter(loadPlayground);
// Last, because files that were selected while this script was loading start a check at once.
registerInputHandler(fileInput, addUserFiles);
registerInputHandler(getElement("directory"), addUserFiles);
getElement("not-started").remove();
