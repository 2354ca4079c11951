// Generated from the Rust types by `make binding-types`. Do not edit.

/**
 * Selects a render function of the library's `view` module.
 */
export type ViewPart = "summary" | "details" | "listPage" | "caseRows" | "excerpt" | "excerptError" | "mismatches" | "printChunks" | "evidenceRequest" | "letterDocument" | "note" | "exportName" | "document";

/**
 * Selects the rendering of a comparison.
 */
export type ComparisonFormat = "json" | "screen" | "document";

/**
 * The arguments of `renderPart`.
 */
export interface RenderOptions {
    part: ViewPart;
    context: RenderContext;
    /**
     * The id of a `listPage`, the name of an `excerpt` or `excerptError`, the expectation of `mismatches`,
     * or the base name for `exportName`, such as `note.html`.
     */
    pageId: string;
}

/**
 * The library's `RecordFilter`. Each index is the value of one of the timeline's controls.
 */
export interface RecordFilter {
    caseIndex?: number | undefined;
    search?: string;
    agentIndex?: number | undefined;
    categoryIndex?: number | undefined;
    resultIndex?: number | undefined;
    expandedFolds?: number[];
}

/**
 * The library's `RecordFormat`, or `json` for a `RecordList`.
 */
export type RecordFileFormat = "text" | "jsonl" | "csv" | "json";

/**
 * The renderer's inputs other than the report.
 */
export interface RenderContext {
    manual: string | undefined;
    label: string | undefined;
    checkedAt: string;
    reference?: string;
    examiner?: string;
    remark?: string;
    /**
     * Renders the report on this one of the report's `cases`.
     */
    caseIndex?: number;
    /**
     * Used only by `caseRows`.
     */
    caseQuery?: CaseQuery;
}

/**
 * The state of the case table's controls. An unknown `status` or `sortColumn` selects the default.
 */
export interface CaseQuery {
    search: string;
    status: string;
    sortColumn: string;
    isDescending: boolean;
    pageIndex: number;
}

/**
 * The unparsed form of the library's `Options`.
 */
export interface CheckOptions {
    pinnedKeys: string[];
    knownKeys: string[];
    keyNames: string[];
    caseId: string | undefined;
    isSingleCase: boolean;
    keyFiles: WorkerFile[];
    witnessFiles: WorkerFile[];
    /**
     * At most one file.
     */
    baselineFiles: WorkerFile[];
    redact: boolean;
}

export interface TimelinePage { rowCount: number; status: string; header: string; rows: string[] }

export interface WorkerFile { name: string; content: Blob | Uint8Array; sha256?: Uint8Array }


/**
 * Checks one set of files at a time, and keeps the results for the files of the latest check.
 */
export class Session {
    free(): void;
    /**
     * Checks and closes the open files. The caller must free the result.
     */
    checkFiles(options: CheckOptions, listener: { onProgress(stage: 'reading' | 'checking', done: number, total: number): void }): WasmReport;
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

/**
 * A report, with its files, that stays in linear memory until it is freed.
 */
export class WasmReport {
    private constructor();
    free(): void;
    /**
     * Reads one content, and throws a refusal unless it still has the recorded hash.
     */
    readContent(content_index: number): Uint8Array<ArrayBuffer>[];
    /**
     * Renders `options.part` as a list of chunks.
     */
    renderPart(options: RenderOptions): string[];
    /**
     * Renders the details of an open row.
     */
    renderRecordDetails(record_indices: Uint32Array | number[], manual_url?: string | null): string;
    /**
     * Renders the timeline's controls and the container of its rows.
     */
    renderTimelineFrame(case_index?: number | null): string;
    /**
     * Renders the rows from `start_index` up to `end_index`, as the JSON of a `TimelinePage`.
     */
    renderTimelinePage(filter: RecordFilter, start_index: number, end_index: number): string;
    /**
     * Serializes the report's cases as chunks of CSV.
     */
    serializeCases(): Uint8Array<ArrayBuffer>[];
    /**
     * Serializes the report as chunks of UTF-8 JSON. A chunk may end inside a character.
     */
    serializeJson(case_index?: number | null): Uint8Array<ArrayBuffer>[];
    /**
     * Serializes the records that `filter` selects as chunks of UTF-8.
     */
    serializeRecords(filter: RecordFilter, format: RecordFileFormat): Uint8Array<ArrayBuffer>[];
}

/**
 * Checks `old_files` and `new_files` separately, and renders their comparison as `format`.
 */
export function compareFiles(old_files: WorkerFile[], new_files: WorkerFile[], options: CheckOptions, format: ComparisonFormat, listener: { onProgress(stage: 'reading' | 'checking', done: number, total: number): void }): string;

/**
 * Returns the keys in `file`, each as `HEX` or `NAME=HEX`.
 */
export function parseKeyFile(file: WorkerFile): string[];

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
