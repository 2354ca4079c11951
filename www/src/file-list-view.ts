// Renders the file list. An entry's role in the report determines its section.
import type { Report, TakenFor } from "handoff-check";
import { createButton, createElement } from "../../pkg/src/shared/dom.ts";
import { type FileListEntry, isEmptyDirectory } from "./file-list.ts";
import { getElement } from "./page.ts";

type SectionId = "evidence" | "archive" | "others";

const ROLE_DISPLAY: Record<TakenFor, { sectionId: SectionId; label: string }> = {
  pack: { sectionId: "evidence", label: "Evidence pack" },
  handoff_record: { sectionId: "evidence", label: "Hand-off record" },
  replay_graph: { sectionId: "evidence", label: "Replay graph" },
  case_bundle: { sectionId: "evidence", label: "H33 case bundle" },
  signed_report: { sectionId: "evidence", label: "H33 signed report" },
  receipt: { sectionId: "evidence", label: "H33 receipt" },
  receipts_archive: { sectionId: "archive", label: "Receipts archive" },
  content: { sectionId: "archive", label: "Content" },
  unrelated: { sectionId: "others", label: "Not mentioned by the evidence" },
  litter: { sectionId: "others", label: "System file, ignored" },
};
/** Further entries of a section share one summary row. */
const MAX_ROWS_PER_SECTION = 12;

interface FileListListener {
  onChoose(): void;
  onRemove(entries: FileListEntry[]): void;
}

function getDisplay(entry: FileListEntry): { sectionId: SectionId; label?: string } {
  if (isEmptyDirectory(entry)) return { sectionId: "others", label: "Empty folder" };
  return entry.role ? ROLE_DISPLAY[entry.role] : { sectionId: "evidence" };
}

function lacksBundle(report: Report | undefined): boolean {
  return report?.kind === "h33_signed_report";
}

/** Names the file that belongs in an empty evidence slot. */
export function findMissingInput(report: Report | undefined): string | undefined {
  if (lacksBundle(report)) return "the bundle";
  return report?.packs.length === 1 && report.messages.some(({ matched }) => !matched) ? "the other pack" : undefined;
}

export function renderFileList(entries: FileListEntry[], report: Report | undefined, listener: FileListListener): void {
  const sections = Object.groupBy(entries, (entry) => getDisplay(entry).sectionId);
  const createPlaceholder = (title: string, hint: string) => {
    const button = createButton("", listener.onChoose);
    button.append(createElement("strong", {}, title), " ", createElement("span", {}, hint));
    return createElement("li", { className: "empty" }, button);
  };

  const evidenceRows = createRows(sections.evidence ?? [], listener);
  const hasTwoSides = !report || report.kind.startsWith("sanning");
  if (evidenceRows.length === 0) evidenceRows.push(createPlaceholder("One agent’s pack", "or a replay bundle"));
  if (lacksBundle(report)) {
    evidenceRows.push(createPlaceholder("The bundle", "that this file describes"));
  } else if (evidenceRows.length === 1 && hasTwoSides && (report?.packs.length ?? 0) < 2) {
    evidenceRows.push(createPlaceholder("The other agent’s pack", "a zip or a folder"));
  }
  getElement("evidence").replaceChildren(...evidenceRows);
  getElement("evidence").classList.toggle("pair", evidenceRows.length === 2 && hasTwoSides);

  const archiveRows = createRows(sections.archive ?? [], listener);
  const acceptsArchive = !report?.kind.startsWith("h33");
  if (archiveRows.length === 0 && acceptsArchive) archiveRows.push(createPlaceholder("Receipts archive", "(optional)"));
  getElement("archive").replaceChildren(...archiveRows);
  getElement("others").replaceChildren(...createRows(sections.others ?? [], listener));
}

function createRows(entries: FileListEntry[], { onRemove }: FileListListener): HTMLElement[] {
  const createRow = (name: string, details: (string | undefined)[], rowEntries: FileListEntry[], error?: string) =>
    createElement(
      "li",
      { className: error ? "refused" : "" },
      createElement("bdi", {}, sanitizeName(name)),
      createElement("span", { className: "hint" }, details.filter(Boolean).join(" · ")),
      error && createElement("p", {}, error),
      Object.assign(
        createButton("Remove", () => onRemove(rowEntries), "remove"),
        { ariaLabel: `Remove ${name}` },
      ),
    );
  const hasOverflow = entries.length > MAX_ROWS_PER_SECTION;
  // Refused entries must stay visible.
  const sortedEntries = hasOverflow
    ? [...entries.filter((entry) => entry.refusalMessage), ...entries.filter((entry) => !entry.refusalMessage)]
    : entries;
  const rows = sortedEntries.slice(0, MAX_ROWS_PER_SECTION).map((entry) => {
    const roleLabel = entry.refusalMessage ? "Cannot be read" : getDisplay(entry).label;
    const fileCount = entry.isDirectory ? formatFileCount(entry.files.length) : undefined;
    const sizes = entry.files.length > 0 ? [fileCount, formatTotalSize([entry])] : [];
    return createRow(entry.name, [roleLabel, ...sizes], [entry], entry.refusalMessage);
  });
  if (!hasOverflow) return rows;
  const overflowEntries = sortedEntries.slice(MAX_ROWS_PER_SECTION);
  const overflowLabel = `${overflowEntries.length.toLocaleString("en")} more`;
  return [...rows, createRow(overflowLabel, [formatTotalSize(overflowEntries)], overflowEntries)];
}

/** Replaces the characters of `name` that could reorder or hide the text around it. */
export function sanitizeName(name: string): string {
  return name.replace(/[\p{Bidi_Control}\p{Cc}]/gu, "\uFFFD");
}

export function formatFileCount(fileCount: number): string {
  return fileCount === 1 ? "1 file" : `${fileCount.toLocaleString("en")} files`;
}

function formatTotalSize(entries: FileListEntry[]): string {
  const byteCount = entries.reduce((sum, entry) => sum + entry.byteCount, 0);
  const exponent = Math.min(3, Math.floor(Math.log10(Math.max(byteCount, 1)) / 3));
  if (exponent === 0) return `${byteCount}\u00A0bytes`;
  return `${(byteCount / 1000 ** exponent).toFixed(1)}\u00A0${" kMG"[exponent]}B`;
}
