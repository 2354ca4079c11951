// The list of loaded files. Each top-level file or directory is one entry, with one row and one Remove button.
import { CheckError, type RefusedFile, type Report, type TakenFor } from "handoff-check";
import { getByteCount } from "../../pkg/src/shared/file-input.ts";
import { createYielder } from "../../pkg/src/shared/scheduler.ts";

export interface LoadedFile {
  /** A relative path. */
  name: string;
  bytes: Blob | Uint8Array;
}

export interface FileListEntry {
  name: string;
  isDirectory: boolean;
  byteCount: number;
  files: LoadedFile[];
  /** The entry's role in the last report that included it. */
  role?: TakenFor | undefined;
  /** Set if the entry is a directory that could not be listed. It then has no files. */
  listingError?: string;
  /** `listingError`, or the message of the refusal that names one of its files. */
  refusalMessage?: string | undefined;
}

/** An entry has the highest-priority role among its files. Lower numbers have higher priority. */
const ROLE_PRIORITIES: Record<TakenFor, number> = {
  pack: 0,
  handoff_record: 1,
  replay_graph: 2,
  case_bundle: 3,
  signed_report: 4,
  receipt: 5,
  receipts_archive: 6,
  content: 7,
  unrelated: 8,
  litter: 9,
};

/** Groups `files` into entries by the first segment of their paths. */
export async function groupFiles(files: Iterable<File | LoadedFile>, signal: AbortSignal): Promise<FileListEntry[]> {
  const yieldIfDue = createYielder();
  const entries: FileListEntry[] = [];
  const directoriesByName = new Map<string, FileListEntry>();
  for (const input of files) {
    signal.throwIfAborted();
    const file = input instanceof File ? { name: input.webkitRelativePath || input.name, bytes: input } : input;
    const [name = "", ...nestedSegments] = file.name.split("/");
    const isDirectory = nestedSegments.length > 0;
    let entry = isDirectory ? directoriesByName.get(name) : undefined;
    if (!entry) {
      entry = { name, isDirectory, byteCount: 0, files: [] };
      entries.push(entry);
      if (isDirectory) directoriesByName.set(name, entry);
    }
    entry.files.push(file);
    entry.byteCount += getByteCount(file.bytes);
    await yieldIfDue();
  }
  return entries;
}

/** Returns the entries that share a name with one of `addedEntries`, and have a file that has changed on disk. */
export async function findStaleEntries(
  entries: FileListEntry[],
  addedEntries: FileListEntry[],
): Promise<FileListEntry[]> {
  const addedNames = new Set(addedEntries.map((entry) => entry.name));
  const staleEntries = [];
  for (const entry of entries.filter(({ name }) => addedNames.has(name))) {
    try {
      for (const { bytes } of entry.files) if (bytes instanceof Blob) await bytes.slice(0, 1).bytes();
    } catch {
      staleEntries.push(entry);
    }
  }
  return staleEntries;
}

/**
 * Appends `addedEntries` to `entries`. An added entry replaces a refused or empty entry of the same name. Any other
 * duplicate name gets a directory prefix, such as `(2)/`, so that every path in a report belongs to one entry.
 */
export function mergeEntries(entries: FileListEntry[], addedEntries: FileListEntry[]): FileListEntry[] {
  const addedNames = new Set(addedEntries.map((entry) => entry.name));
  const isReplaceable = (entry: FileListEntry) => entry.refusalMessage || entry.files.length === 0;
  const retainedEntries = entries.filter((entry) => !(isReplaceable(entry) && addedNames.has(entry.name)));
  const usedNames = new Set(retainedEntries.map((entry) => entry.name));
  const renamedEntries = addedEntries.map((entry) => {
    let prefix = "";
    for (let copyNumber = 2; usedNames.has(prefix + entry.name); copyNumber++) prefix = `(${copyNumber})/`;
    usedNames.add(prefix + entry.name);
    if (!prefix) return entry;
    const files = entry.files.map(({ name, bytes }) => ({ name: prefix + name, bytes }));
    return { ...entry, name: prefix + entry.name, files };
  });
  return [...retainedEntries, ...renamedEntries];
}

export function isEmptyDirectory(entry: FileListEntry): boolean {
  return entry.files.length === 0 && !entry.listingError;
}

/** Returns the files to check. Throws `read_failed` if a directory was not listed, because a verdict would omit it. */
export function collectFiles(entries: FileListEntry[]): LoadedFile[] {
  const listingErrors = entries.flatMap((entry) => entry.listingError ?? []);
  if (listingErrors.length > 0) throw new CheckError("read_failed", listingErrors.join(" "));
  return entries.flatMap((entry) => entry.files);
}

/** Returns `entries` without the files at `paths`. A directory keeps its other files. */
export function removeFiles(entries: FileListEntry[], paths: string[]): FileListEntry[] {
  const removedPaths = new Set(paths);
  return entries.flatMap((entry) => {
    const files = entry.files.filter((file) => !removedPaths.has(file.name));
    if (files.length === entry.files.length) return entry;
    const byteCount = files.reduce((total, file) => total + getByteCount(file.bytes), 0);
    return files.length > 0 ? [{ ...entry, files, byteCount }] : [];
  });
}

function indexEntriesByPath(entries: FileListEntry[]): Map<string, FileListEntry> {
  const entriesByPath = new Map<string, FileListEntry>();
  for (const entry of entries) for (const file of entry.files) entriesByPath.set(file.name, entry);
  return entriesByPath;
}

/** Sets the `role` of each entry from `report.inputs`. */
export function assignRoles(entries: FileListEntry[], report: Report): void {
  const entriesByPath = indexEntriesByPath(entries);
  for (const entry of entries) entry.role = undefined;
  for (const { name, taken_for: role } of report.inputs) {
    const entry = entriesByPath.get(name);
    if (entry && (!entry.role || ROLE_PRIORITIES[role] < ROLE_PRIORITIES[entry.role])) entry.role = role;
  }
}

/** Sets the `refusalMessage` of each entry that contains one of `refusedFiles`, and resets the others. */
export function assignRefusals(entries: FileListEntry[], refusedFiles: readonly RefusedFile[]): void {
  for (const entry of entries) entry.refusalMessage = entry.listingError;
  if (refusedFiles.length === 0) return;
  const entriesByPath = indexEntriesByPath(entries);
  for (const { name, message } of refusedFiles) {
    const entry = entriesByPath.get(name);
    if (entry) entry.refusalMessage ??= message;
  }
}
