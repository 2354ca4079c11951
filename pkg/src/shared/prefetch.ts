// Each read of a Blob is a round trip to the browser process, so Blobs are read whole, and several at a time.
import { forEachConcurrently } from "./concurrency.ts";
import { isBlob } from "./file-input.ts";

const MAX_CONCURRENT_READS = 16;

/** Replaces the Blobs in `files` with their bytes, smallest first, as far as `limits` allow. */
export async function prefetchBlobs(
  files: { content: Blob | Uint8Array; size: number }[],
  limits: { fileBytes: number; totalBytes: number },
  signal?: AbortSignal,
): Promise<void> {
  let remainingBytes = limits.totalBytes;
  const blobFiles = files.filter(({ content }) => isBlob(content)).sort((left, right) => left.size - right.size);
  await forEachConcurrently(blobFiles, MAX_CONCURRENT_READS, async (file) => {
    signal?.throwIfAborted();
    if (file.size > Math.min(remainingBytes, limits.fileBytes)) return;
    remainingBytes -= file.size;
    // An unreadable file keeps its Blob, so that the verifier refuses it by name.
    file.content = await (file.content as Blob).bytes().catch(() => file.content);
  });
}
