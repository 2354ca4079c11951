// Deserializing a message blocks a thread in proportion to its size, so long arrays are sent in chunks, one per message.

const MAX_CHUNK_LENGTH = 200;

type PropertyPath = (string | number)[];
type Container = Record<string | number, unknown>;

/** Items to append to the array at `path`. */
export interface ArrayChunk {
  path: PropertyPath;
  items: unknown[];
}

/**
 * Truncates every array in `value` to `MAX_CHUNK_LENGTH` items, and returns the removed items as chunks. An array's
 * chunks precede those of the arrays nested in it.
 */
export function extractChunks(value: unknown): ArrayChunk[] {
  const chunks: ArrayChunk[] = [];
  // One path is shared by all calls, because a report can have millions of objects.
  const path: PropertyPath = [];
  const visitContainer = (container: Container) => {
    const array = Array.isArray(container) ? container : undefined;
    for (let startIndex = MAX_CHUNK_LENGTH; array && startIndex < array.length; startIndex += MAX_CHUNK_LENGTH) {
      chunks.push({ path: [...path], items: array.slice(startIndex, startIndex + MAX_CHUNK_LENGTH) });
    }
    for (const key of array?.keys() ?? Object.keys(container)) {
      const child = container[key];
      if (!isContainer(child)) continue;
      path.push(key);
      visitContainer(child);
      path.pop();
    }
    if (array && array.length > MAX_CHUNK_LENGTH) array.length = MAX_CHUNK_LENGTH;
  };
  if (isContainer(value)) visitContainer(value);
  return chunks;
}

function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null && !ArrayBuffer.isView(value);
}

/** Appends `chunks` to the arrays in `value`. The inverse of `extractChunks`. */
export function mergeChunks(value: unknown, chunks: ArrayChunk[]): void {
  for (const { path, items } of chunks) {
    const array = path.reduce<unknown>((container, key) => (container as Container)[key], value) as unknown[];
    array.push(...items);
  }
}
