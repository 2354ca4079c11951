// Loads the files that an element's attributes describe. It needs no DOM, so that handoff-check-docs loads the same files.
import { waitForImport } from "../client/download.ts";
import type { FileInput } from "../client/files.ts";
import { CheckError } from "../error.ts";
import type { ScenarioOutput, Switch } from "../lab.ts";
import { loadSample } from "../samples.ts";
import { type AttributeValues, parseSwitches, splitTokens } from "./attributes.ts";

export interface LoadedScenario {
  /** The switches that the user can toggle, in the order of the `switches` attribute. */
  switches: Switch[];
  initialSwitchIds: string[];
  /** The switches that "Add the archive" disables. */
  archiveSwitchIds: string[];
  buildOutput(enabledSwitches: readonly string[]): ScenarioOutput;
}

/** The initial state of an element. */
export interface Example {
  files: readonly FileInput[];
  /** The keys that the scenario pins, in addition to those of the `keys` attribute. */
  pinnedKeys: readonly string[];
  /** The sample's receipts archive, which the user can add. */
  archive?: readonly FileInput[];
  scenario?: LoadedScenario;
}

export function hasSource({ sample, scenario, src }: AttributeValues): boolean {
  return Boolean(sample || scenario || src);
}

/** Loads the sample, the scenario, or with `loadUrls` the files of `src`. */
export async function loadExample(
  attributes: AttributeValues,
  loadUrls: (urls: string[]) => Promise<readonly FileInput[]>,
): Promise<Example> {
  if (attributes.switches && (attributes.sample || !attributes.scenario)) {
    throw new CheckError("invalid_argument", "switches needs the attribute scenario, and no sample.");
  }
  if (attributes.sample) return { ...(await loadSample(attributes.sample)), pinnedKeys: [] };
  if (!attributes.scenario) return { files: await loadUrls(splitTokens(attributes.src)), pinnedKeys: [] };
  const scenario = await loadScenario(attributes);
  const { files, pinned_keys } = scenario.buildOutput(scenario.initialSwitchIds);
  return { files, pinnedKeys: pinned_keys, scenario };
}

async function loadScenario({ scenario: scenarioId, switches }: AttributeValues): Promise<LoadedScenario> {
  // Imported on demand, so that a page without a scenario never downloads the lab.
  const lab = await (await waitForImport("The lab", import("../lab.ts"))).loadLab();
  const scenario = findById(lab.scenarios, scenarioId, "scenario");
  const { ids, enabledIds } = parseSwitches(switches);
  return {
    switches: ids.map((id) => findById(scenario.switches, id, "switch")),
    initialSwitchIds: enabledIds,
    archiveSwitchIds: [scenario.archive_switch],
    buildOutput: (enabledSwitches) => lab.buildScenario({ scenarioId, enabledSwitches }),
  };
}

function findById<Item extends { id: string }>(items: readonly Item[], id: string, noun: string): Item {
  const item = items.find((candidate) => candidate.id === id);
  if (item) return item;
  const validIds = items.map((candidate) => candidate.id).join(", ");
  throw new CheckError("invalid_argument", `There is no ${noun} "${id}". The choices are ${validIds}.`);
}
