import { CheckError } from "../error.ts";
import type { SizedFile, WorkerFile } from "../protocol/messages.ts";
import { type FileInput, getByteCount, isBlob } from "../shared/file-input.ts";
import { createYielder } from "../shared/scheduler.ts";
import { getTypeTag } from "../shared/type-tag.ts";
import { canWorkerReadBlobs } from "./runtime.ts";

export type { FileInput, NamedFile } from "../shared/file-input.ts";

const COPY_CHUNK_BYTES = 4 << 20;

/** Copies `files` into an array, because a `FileList` changes with its input element. */
export function snapshotFiles(files: Iterable<FileInput>): FileInput[] {
  if (typeof files !== "object" || !files?.[Symbol.iterator]) {
    const message = `files must be an array or other iterable of File or { name, bytes }, got ${getTypeTag(files)}.`;
    throw new CheckError("invalid_argument", message);
  }
  return [...files];
}

/** Validates `files` and reads their sizes. The first read of a `File`'s size blocks on the browser process. */
export async function measureFiles(files: FileInput[], signal?: AbortSignal): Promise<SizedFile[]> {
  const yieldIfDue = createYielder();
  const sizedFiles: SizedFile[] = [];
  for (const [index, file] of files.entries()) {
    signal?.throwIfAborted();
    const { name, content } = toWorkerFile(file, index);
    sizedFiles.push({ name, content, size: getByteCount(content) });
    await yieldIfDue();
  }
  return sizedFiles;
}

/** Returns `files` with buffers that can be transferred to one worker. */
export async function copyFiles(files: SizedFile[], signal?: AbortSignal): Promise<SizedFile[]> {
  const yieldIfDue = createYielder();
  const copies: SizedFile[] = [];
  for (const { name, content, size } of files) {
    signal?.throwIfAborted();
    if (!isBlob(content)) copies.push({ name, size, content: await copyBytes(content, yieldIfDue) });
    else copies.push({ name, size, content: canWorkerReadBlobs ? content : await readBlob(name, content) });
    await yieldIfDue();
  }
  return copies;
}

/** Converts the few files of an option, which are sent as part of a request. */
export async function toWorkerFiles(files: FileInput[]): Promise<WorkerFile[]> {
  return copyFiles(await measureFiles(files));
}

export function toWorkerFile(file: FileInput, index: number): WorkerFile {
  if (typeof file?.name === "string") {
    if (isBlob(file)) return { name: file.webkitRelativePath || file.name, content: file };
    const { name, bytes } = file;
    if (isBlob(bytes)) return { name, content: bytes };
    if (ArrayBuffer.isView(bytes)) {
      return { name, content: new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength) };
    }
    if (getTypeTag(bytes) === "ArrayBuffer") return { name, content: new Uint8Array(bytes) };
  }
  const message = `files[${index}] is neither a File nor { name, bytes } with a Uint8Array, ArrayBuffer or Blob.`;
  throw new CheckError("invalid_argument", message);
}

/** @throws `read_failed`, naming the file as `name`. */
function readBlob(name: string, blob: Blob): Promise<Uint8Array> {
  return blob.bytes().catch((cause: unknown) => {
    if (!(cause instanceof DOMException)) throw cause;
    const message = `${name} could not be read: it was changed, moved or deleted after it was opened. Open it again.`;
    throw new CheckError("read_failed", message, { files: [{ name, code: "read_failed", message }], cause });
  });
}

/** Returns a transferable copy of `content`, so that the caller's buffer is never detached. */
async function copyBytes(content: Uint8Array, yieldIfDue: () => Promise<void>): Promise<Uint8Array> {
  const copy = new Uint8Array(content.length);
  for (let offset = 0; offset < copy.length; offset += COPY_CHUNK_BYTES) {
    copy.set(content.subarray(offset, offset + COPY_CHUNK_BYTES), offset);
    await yieldIfDue();
  }
  return copy;
}
