// The lab, which writes evidence under throwaway keys. Its wasm module (crates/wasm-lab) is loaded on demand.
import initializeWasm, {
  buildScenario,
  buildWorkspace,
  compareReports,
  listLessons,
  listResigningChoices,
  listScenarios,
} from "build:lab";
import { compileWasm, createInstantiationError, getConfiguredLabWasm } from "./client/assets.ts";
import { AsyncCache } from "./client/async-cache.ts";
import type {
  Comparison,
  GalleryLesson,
  ResigningChoice,
  Scenario,
  ScenarioOutput,
  Workspace,
  WorkspaceOptions,
} from "./protocol/lab-types.ts";
import type { Report } from "./report.ts";

export type * from "./protocol/lab-types.ts";
export { SWITCH_CSS, SwitchControls } from "./ui/switch-controls.ts";

export interface ScenarioOptions {
  scenarioId: string;
  enabledSwitches: readonly string[];
  /** Replaces the scenario's default message. */
  message?: string | undefined;
}

export interface Lab {
  /** The first is the default. */
  scenarios: [Scenario, ...Scenario[]];
  /** Throws an `Error` if the scenario or a switch does not exist, or the sender would refuse `options.message`. */
  buildScenario(options: ScenarioOptions): ScenarioOutput;
  /** Applies switches, edits and keys to a sample or scenario. Invalid options are listed in `problems`. */
  buildWorkspace(options: WorkspaceOptions): Workspace;
  listLessons(): GalleryLesson[];
  listResigningChoices(): ResigningChoice[];
  compareReports(baseline: Report, modified: Report): Comparison;
}

const labCache = new AsyncCache(instantiateLab);

/** Loads `lab.wasm` once. A failure rejects with `could_not_load` and is not cached, so the next call retries. */
export function loadLab(): Promise<Lab> {
  return labCache.getValue();
}

async function instantiateLab(): Promise<Lab> {
  // Bundlers copy an asset only when its URL has the literal form `new URL("./…", import.meta.url)`.
  const source = getConfiguredLabWasm() ?? new URL("./lab.wasm", import.meta.url);
  await initializeWasm({ module_or_path: await compileWasm("lab.wasm", source) }).catch((cause: unknown) => {
    throw createInstantiationError("lab.wasm", cause);
  });
  return {
    scenarios: listScenarios(),
    buildScenario: (options) => buildScenario({ message: undefined, ...options }),
    buildWorkspace,
    listLessons,
    listResigningChoices,
    compareReports: (baseline, modified) => compareReports(JSON.stringify(baseline), JSON.stringify(modified)),
  };
}
