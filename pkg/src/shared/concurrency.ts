/** Calls `processItem` for each of `items` in order, with at most `concurrency` calls pending. Stops at a rejection. */
export async function forEachConcurrently<Item>(
  items: readonly Item[],
  concurrency: number,
  processItem: (item: Item, index: number) => Promise<void>,
): Promise<void> {
  // Unlike an array's iterator, a generator is closed when one of the loops throws.
  const queue = (function* () {
    yield* items.entries();
  })();
  const drainQueue = async () => {
    for (const [index, item] of queue) await processItem(item, index);
  };
  await Promise.all(Array.from({ length: concurrency }, drainQueue));
}
