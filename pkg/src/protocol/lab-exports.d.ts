// Generated from the Rust types by `make binding-types`. Do not edit.

/**
 * The arguments of `buildScenario`.
 */
export interface ScenarioOptions {
    scenarioId: string;
    enabledSwitches: readonly string[];
    /**
     * Replaces the scenario's default message.
     */
    message: string | undefined;
}

import type * as lab from "./lab-types.ts";


/**
 * Builds a scenario's files, pinned keys and edits. Throws if an id is unknown or the message is invalid.
 */
export function buildScenario(options: ScenarioOptions): lab.ScenarioOutput;

/**
 * Builds the files, tree and edits of the playground's state. An invalid state is described in `problems`.
 */
export function buildWorkspace(options: lab.WorkspaceOptions): lab.Workspace;

/**
 * Compares two reports. Throws if either argument is not the JSON of a report.
 */
export function compareReports(baselineJson: string, modifiedJson: string): lab.Comparison;

/**
 * Lists every sample by lesson.
 */
export function listLessons(): lab.GalleryLesson[];

/**
 * Lists the choices of what is signed again after an edit. The first is the default.
 */
export function listResigningChoices(): lab.ResigningChoice[];

/**
 * Lists every scenario with its switches. The first is the default.
 */
export function listScenarios(): [lab.Scenario, ...lab.Scenario[]];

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
