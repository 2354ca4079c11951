// Lists dropped files and directories without blocking the page.
import { type FileListEntry, groupFiles, type LoadedFile } from "./file-list.ts";
import { sanitizeName } from "./file-list-view.ts";

/** Chromium resolves all pending `getFile()` calls in one task, so their number is limited. */
const MAX_CONCURRENT_OPENS = 50;

/** The members of `FileSystemFileHandle` and `FileSystemDirectoryHandle` that a listing uses. */
type FileHandle = { kind: "file"; name: string; getFile(): Promise<File> };
type DirectoryHandle = { kind: "directory"; name: string; values(): AsyncIterable<FileHandle | DirectoryHandle> };

declare global {
  interface DataTransferItem {
    /** Only Chromium has this method. */
    getAsFileSystemHandle?(): Promise<DirectoryHandle>;
  }
}

interface DroppedDirectory {
  name: string;
  handle: DirectoryHandle | Promise<DirectoryHandle>;
}

type DroppedItem = File | DroppedDirectory;

/** Must be called during the `drop` event, after which `dataTransfer.items` is empty. */
export function getDroppedItems(dataTransfer: DataTransfer): DroppedItem[] {
  return [...dataTransfer.items].flatMap((item): DroppedItem | [] => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile() ?? [];
    // Chromium cannot read an entry on a `file:` page. Its handles are not used elsewhere, because they omit some
    // file names and refuse some directories.
    const nativeHandle = location.protocol === "file:" ? item.getAsFileSystemHandle?.() : undefined;
    return { name: entry.name, handle: nativeHandle ?? toDirectoryHandle(entry) };
  });
}

function toFileHandle(entry: FileSystemEntry): FileHandle {
  const getFile = () => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  return { kind: "file", name: entry.name, getFile };
}

function toDirectoryHandle(entry: FileSystemEntry): DirectoryHandle {
  async function* values() {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // Each call returns the next batch of entries, and an empty array at the end.
    const readEntries = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let children = await readEntries(); children.length > 0; children = await readEntries()) {
      for (const child of children) yield child.isDirectory ? toDirectoryHandle(child) : toFileHandle(child);
    }
  }
  return { kind: "directory", name: entry.name, values };
}

export async function listDroppedItems(items: DroppedItem[], signal: AbortSignal): Promise<FileListEntry[]> {
  const entries = await groupFiles(
    items.filter((item) => item instanceof File),
    signal,
  );
  for (const item of items) {
    if (!(item instanceof File)) entries.push(await createDirectoryEntry(item, signal));
  }
  return entries;
}

/** The entry has no files if the directory is empty, or if any part of it cannot be listed. */
async function createDirectoryEntry({ name, handle }: DroppedDirectory, signal: AbortSignal): Promise<FileListEntry> {
  const emptyEntry = { name, isDirectory: true, byteCount: 0, files: [] };
  try {
    const files: LoadedFile[] = [];
    await listDirectory(await handle, name, files, signal);
    const [entry = emptyEntry] = await groupFiles(files, signal);
    return entry;
  } catch {
    signal.throwIfAborted();
    const listingError =
      `The browser could not list the folder ${sanitizeName(name)}. ` +
      "Check that you may read everything in it and drop it again, or remove it and add it as a zip.";
    return { ...emptyEntry, listingError };
  }
}

/** Appends every file under `directory` to `files`, with `path` as the prefix of its name. */
async function listDirectory(
  directory: DirectoryHandle,
  path: string,
  files: LoadedFile[],
  signal: AbortSignal,
): Promise<void> {
  const fileHandles: FileHandle[] = [];
  signal.throwIfAborted();
  for await (const child of directory.values()) {
    signal.throwIfAborted();
    if (child.kind === "file") fileHandles.push(child);
    else await listDirectory(child, `${path}/${child.name}`, files, signal);
  }
  const openFile = async (handle: FileHandle) => ({ name: `${path}/${handle.name}`, bytes: await handle.getFile() });
  while (fileHandles.length > 0) {
    signal.throwIfAborted();
    files.push(...(await Promise.all(fileHandles.splice(0, MAX_CONCURRENT_OPENS).map(openFile))));
  }
}
