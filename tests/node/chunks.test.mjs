import assert from "node:assert/strict";
import { test } from "node:test";
import { extractChunks, mergeChunks } from "../../pkg/src/protocol/chunks.ts";

const getMaxArrayLength = (value) =>
  typeof value === "object" && value ? Math.max(value.length ?? 0, ...Object.values(value).map(getMaxArrayLength)) : 0;

test("extractChunks truncates nested long arrays, and mergeChunks restores them", () => {
  const createArray = (length, createItem = (index) => index) =>
    Array.from({ length }, (_, index) => createItem(index));
  const original = {
    edges: [0, 199, 200, 201, 400, 401].map((length) => createArray(length)),
    graph: { nodes: createArray(450, (index) => ({ index, name: null, parents: createArray(index % 149 ? 1 : 650) })) },
  };
  const value = structuredClone(original);
  // Clone each chunk, as postMessage does.
  const chunks = extractChunks(value).map((chunk) => structuredClone(chunk));
  assert.equal(getMaxArrayLength([value, ...chunks]), 200);
  mergeChunks(value, chunks);
  assert.deepEqual(value, original);
});
