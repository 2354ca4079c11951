// Generated from the Rust types by `make binding-types`. Do not edit.

export interface WorkerFile { name: string; content: Blob | Uint8Array; sha256?: Uint8Array }


/**
 * Checks one set of files at a time, and keeps the results for the files of the latest check.
 */
export class Session {
    free(): void;
    /**
     * Checks and closes the open files. Returns the report as chunks of JSON, or `undefined` if the files or
     * `pinned_keys` need the full module.
     */
    checkSanning(pinned_keys: string[], listener: { onProgress(stage: 'reading' | 'checking', done: number, total: number): void }): Uint8Array<ArrayBuffer>[] | undefined;
    /**
     * Serializes the results so far.
     */
    exportWork(): Uint8Array<ArrayBuffer>;
    /**
     * Adds the results of `exportWork` in another instance of the same module.
     */
    importWork(bytes: Uint8Array | number[]): void;
    /**
     * `hash_seed` must be random, so that the evidence cannot choose colliding ids.
     */
    constructor(hash_seed: bigint);
    /**
     * Sets the files of the next share and check.
     */
    openFiles(files: WorkerFile[]): void;
    /**
     * Does share `index` of `count` of the work on the open files.
     */
    runShare(index: number, count: number, listener: { onProgress(stage: 'reading' | 'checking', done: number, total: number): void }): void;
}

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
