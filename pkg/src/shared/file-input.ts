// The forms in which a caller passes a file.
import { getTypeTag } from "./type-tag.ts";

/** A file's content and its name, which may be a relative path. */
export interface NamedFile {
  name: string;
  bytes: Uint8Array | ArrayBuffer | Blob;
}

export type FileInput = File | NamedFile;

export function isBlob(value: unknown): value is Blob {
  return ["Blob", "File"].includes(getTypeTag(value));
}

export function getByteCount(content: Blob | Uint8Array): number {
  return isBlob(content) ? content.size : content.length;
}

export function isFileContent(value: unknown): value is NamedFile["bytes"] {
  return isBlob(value) || ArrayBuffer.isView(value) || getTypeTag(value) === "ArrayBuffer";
}

export function isFileInput(value: unknown): value is FileInput {
  const file = value as Partial<NamedFile> | null | undefined;
  return typeof file?.name === "string" && (isBlob(value) || isFileContent(file.bytes));
}
