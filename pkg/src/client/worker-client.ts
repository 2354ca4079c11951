import { CheckError, toCheckError } from "../error.ts";
import { type ArrayChunk, mergeChunks } from "../protocol/chunks.ts";
import type { ModuleName, Progress, WorkerNotification, WorkerRequest, WorkerResponse } from "../protocol/messages.ts";
import { createInstantiationError, moduleCaches } from "./assets.ts";
import { CrashError } from "./crash-error.ts";
import { rejectOnTimeout } from "./idle-timeout.ts";
import { spawnWorker, type WorkerPort } from "./runtime.ts";

interface PendingRequest {
  resolve(value: unknown): void;
  reject(error: unknown): void;
  onProgress: ((progress: Progress) => void) | undefined;
  chunks: ArrayChunk[];
}

/** The client of one worker. After termination, every request fails with the error that terminated it. */
export class WorkerClient {
  readonly moduleName: ModuleName;
  /** Resolves when the worker has instantiated the wasm module. */
  readonly ready: Promise<void>;
  /** The size of linear memory at the last response. Linear memory never shrinks, so this is the peak. */
  memoryBytes = 0;
  /** The ids of the reports that the worker retains. */
  readonly retainedReportIds = new Set<number>();
  #port: WorkerPort | undefined;
  #pendingRequest: PendingRequest | undefined;
  #terminationError: CheckError | undefined;

  constructor(moduleName: ModuleName) {
    this.moduleName = moduleName;
    this.ready = this.#startWorker();
    // A caller may await `ready` only after it has rejected.
    this.ready.catch(() => {});
  }

  get isTerminated(): boolean {
    return this.#terminationError !== undefined;
  }

  postNotification(notification: WorkerNotification, transfer?: ArrayBuffer[]): void {
    this.#getPort().postMessage(notification, transfer);
  }

  async sendRequest(
    request: WorkerRequest,
    onProgress?: (progress: Progress) => void,
    transfer?: ArrayBuffer[],
  ): Promise<unknown> {
    const port = this.#getPort();
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#pendingRequest = { resolve, reject, onProgress, chunks: [] };
    port.setKeepAlive(true);
    try {
      port.postMessage(request, transfer);
      return await promise;
    } finally {
      this.#pendingRequest = undefined;
      if (!this.isTerminated) port.setKeepAlive(false);
    }
  }

  terminate(error: CheckError): void {
    if (this.#terminationError) return;
    this.#terminationError = error;
    this.#port?.terminate();
    this.#pendingRequest?.reject(error);
  }

  #getPort(): WorkerPort {
    if (this.#terminationError) throw this.#terminationError;
    if (!this.#port) throw new Error("A message was sent before the worker was ready.");
    return this.#port;
  }

  /** Loads the wasm module and the worker in parallel. */
  async #startWorker(): Promise<void> {
    const modulePromise = moduleCaches[this.moduleName].getValue();
    const portPromise = spawnWorker({
      onResponse: (response) => this.#handleResponse(response),
      onCrash: (reason) => this.#handleCrash(reason),
    });
    try {
      const [module, port] = await Promise.all([modulePromise, portPromise]);
      this.#port = port;
      await rejectOnTimeout(this.sendRequest({ type: "start", moduleName: this.moduleName, module })).catch(
        (cause: unknown) => {
          // The module may be the cause, so the next attempt downloads it again. A terminated helper is no such failure.
          if (cause instanceof CrashError) moduleCaches[this.moduleName].clear();
          throw createInstantiationError(`${this.moduleName}.wasm`, cause instanceof CrashError ? cause.reason : cause);
        },
      );
    } catch (error) {
      this.#terminationError = toCheckError(error);
      // The worker may still be loading.
      portPromise.then((port) => port.terminate()).catch(() => {});
      throw this.#terminationError;
    }
  }

  #handleCrash(reason: string): void {
    this.terminate(new CrashError(reason));
  }

  #handleResponse(response: WorkerResponse): void {
    const request = this.#pendingRequest;
    if (!request || this.isTerminated) return;
    if (response.type === "chunk") {
      request.chunks.push(response.chunk);
    } else if (response.type === "done") {
      this.memoryBytes = response.memoryBytes;
      mergeChunks(response.value, request.chunks);
      request.resolve(response.value);
    } else if (response.type === "refused") {
      this.memoryBytes = response.memoryBytes;
      const { code, message, files } = response.refusal;
      request.reject(new CheckError(code, message, { files }));
    } else if (response.type === "crashed") {
      this.#handleCrash(response.reason);
    } else if (response.type === "progress") {
      try {
        request.onProgress?.(response.progress);
      } catch (error) {
        this.terminate(toCheckError(error));
      }
    }
  }
}
