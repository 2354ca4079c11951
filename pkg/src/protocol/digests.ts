// Hashes a worker's files with Web Crypto, which is asynchronous, so that the wasm module cannot call it.
import type { WorkerFile } from "./messages.ts";

/** Web Crypto hashes several times as fast as wasm, but each call has an overhead, and copies its input. */
const HASHED_SIZE_RANGE = { minBytes: 128 << 10, maxBytes: 64 << 20 };

/** Sets the `sha256` of `file` if its content is an array of a suitable size. */
export async function hashFile(file: WorkerFile): Promise<void> {
  const { content } = file;
  // `crypto.subtle` exists only in a secure context.
  if (!ArrayBuffer.isView(content) || !crypto.subtle) return;
  if (content.length < HASHED_SIZE_RANGE.minBytes || content.length > HASHED_SIZE_RANGE.maxBytes) return;
  file.sha256 = new Uint8Array(await crypto.subtle.digest("SHA-256", content as Uint8Array<ArrayBuffer>));
}
