// The playground's state as a URL fragment, which a browser never sends to a server. docs/lab.md lists the parameters.
import type { PartText, Resigning, WorkspaceOptions } from "handoff-check/lab";

export const TAB_IDS = ["examples", "switches", "files"] as const;
export type TabId = (typeof TAB_IDS)[number];

export interface PlaygroundState {
  options: WorkspaceOptions;
  /** The user's names for keys in the files, by key. */
  keyNames: Readonly<Record<string, string>>;
  tab: TabId;
  /** The part that the inspector displays. `null` selects the first. */
  partId: string | null;
}

/** A sample or scenario. */
export type Source = Pick<WorkspaceOptions, "sample_name" | "scenario_id">;

const EDIT_PREFIX = "edit:";
const NAME_PREFIX = "name:";
/** The parts whose id is itself the parameter's name. */
const MESSAGE_PART_IDS = ["message", "transit"];
const RESIGNING_IDS: readonly Resigning[] = ["pack", "record"];

const getDefaultTab = ({ sample_name }: Source): TabId => (sample_name === null ? "switches" : "examples");

/** Returns the state of `source` with nothing changed. */
export function createState({ sample_name, scenario_id }: Source): PlaygroundState {
  const options: WorkspaceOptions = {
    sample_name,
    scenario_id,
    enabled_switches: [],
    has_archive: false,
    part_texts: [],
    resigning: "nothing",
    expected_keys: [],
    are_keys_pinned: true,
  };
  return { options, keyNames: {}, tab: getDefaultTab(options), partId: null };
}

export function parseFragment(fragment: string): PlaygroundState {
  const query = new URLSearchParams(fragment.replace(/^#((playground|lab)\??)?/, ""));
  const source = { sample_name: query.get("sample"), scenario_id: query.get("scenario") };
  const partTexts = new Map<string, PartText>();
  const keyNames: [string, string][] = [];
  for (const [name, text] of query) {
    const partId = name.startsWith(EDIT_PREFIX) ? name.slice(EDIT_PREFIX.length) : undefined;
    if (partId !== undefined || MESSAGE_PART_IDS.includes(name)) {
      partTexts.set(partId ?? name, { part_id: partId ?? name, text });
    } else if (name.startsWith(NAME_PREFIX)) keyNames.push([name.slice(NAME_PREFIX.length), text]);
  }
  return {
    options: {
      ...source,
      enabled_switches: query.getAll("on"),
      has_archive: query.get("archive") === "1",
      part_texts: [...partTexts.values()],
      resigning: RESIGNING_IDS.find((id) => id === query.get("sign")) ?? "nothing",
      expected_keys: query.getAll("key"),
      are_keys_pinned: query.get("pinned") !== "0",
    },
    keyNames: Object.fromEntries(keyNames),
    tab: TAB_IDS.find((id) => id === query.get("tab")) ?? getDefaultTab(source),
    partId: query.get("part"),
  };
}

export function formatFragment({ options, keyNames, tab, partId }: PlaygroundState): string {
  const query = new URLSearchParams();
  if (options.sample_name !== null) query.set("sample", options.sample_name);
  else if (options.scenario_id !== null) query.set("scenario", options.scenario_id);
  for (const id of options.enabled_switches) query.append("on", id);
  if (options.has_archive) query.set("archive", "1");
  if (options.resigning !== "nothing") query.set("sign", options.resigning);
  for (const key of options.expected_keys) query.append("key", key);
  if (!options.are_keys_pinned) query.set("pinned", "0");
  for (const [key, name] of Object.entries(keyNames)) query.set(NAME_PREFIX + key, name);
  if (tab !== getDefaultTab(options)) query.set("tab", tab);
  if (partId !== null) query.set("part", partId);
  for (const { part_id: id, text } of options.part_texts) {
    query.set(MESSAGE_PART_IDS.includes(id) ? id : EDIT_PREFIX + id, text);
  }
  return options.sample_name === null ? `#playground?${query}` : `#${query}`;
}

/** Returns the link to `source` with nothing changed, which also identifies it. */
export function formatSourceLink(source: Source): string {
  return formatFragment(createState(source));
}
