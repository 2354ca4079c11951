/** Caches one asynchronous result. Concurrent calls share a load, and a failure is not cached. */
export class AsyncCache<Value> {
  readonly #loadValue: () => Promise<Value>;
  #promise: Promise<Value> | undefined;

  constructor(loadValue: () => Promise<Value>) {
    this.#loadValue = loadValue;
  }

  getValue(): Promise<Value> {
    this.#promise ??= this.#loadValue().catch((error: unknown) => {
      this.clear();
      throw error;
    });
    return this.#promise;
  }

  clear(): void {
    this.#promise = undefined;
  }
}
