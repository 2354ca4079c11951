// The attributes of `<handoff-check>` and their syntax, shared by the element and the handoff-check-docs command.
import { CheckError } from "../error.ts";

/** The attributes of `<handoff-check>`. Each is also a property of the element. */
export interface HandoffCheckAttributes {
  /** The name of a sample. It takes precedence over `scenario` and `src`. */
  sample?: string | undefined;
  /** The id of a playground scenario. It takes precedence over `src`. */
  scenario?: string | undefined;
  /** The scenario's switches that the user can toggle, separated by spaces. `ID=on` starts enabled. */
  switches?: string | undefined;
  /** The URLs of files, separated by spaces. */
  src?: string | undefined;
  /** Pinned keys, each `HEX` or `NAME=HEX`, separated by spaces. A name can contain spaces. */
  keys?: string | undefined;
  /** The size of the result. The default is `summary`. */
  view?: "summary" | "card" | "badge" | undefined;
  /** Shows only `ceiling`, `diagram`, `timeline` or the finding with this code. It takes precedence over `view`. */
  part?: string | undefined;
  /** The verdict and codes that the surrounding text states, separated by spaces. */
  expect?: string | undefined;
  /** The URL of the manual's directory, which codes link to. */
  manual?: string | undefined;
}

export type AttributeName = keyof HandoffCheckAttributes;

/** The trimmed value of each attribute, which is empty if the attribute is absent. */
export type AttributeValues = Record<AttributeName, string>;

export const ATTRIBUTE_NAMES = [
  "sample",
  "scenario",
  "switches",
  "src",
  "keys",
  "view",
  "part",
  "expect",
  "manual",
] as const satisfies AttributeName[];

export function readAttributes(getAttribute: (name: AttributeName) => string | null | undefined): AttributeValues {
  return Object.fromEntries(ATTRIBUTE_NAMES.map((name) => [name, getAttribute(name)?.trim() ?? ""])) as AttributeValues;
}

export function splitTokens(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/**
 * Splits `keys` into entries. An entry ends at a word that has `=` or at least 16 letters and digits with a digit among
 * them, so that a mistyped key is refused rather than read as part of the next name.
 */
export function parseKeys(keys: string): string[] {
  const entries = [];
  let words = [];
  for (const word of splitTokens(keys.replace(/\s+=\s*/g, "="))) {
    words.push(word);
    if (!/=|^(?=.*\d)[\da-z]{16,}|^[\da-f]{16,}/i.test(word)) continue;
    entries.push(words.join(" ").replace(/,$/, ""));
    words = [];
  }
  return words.length > 0 ? [...entries, words.join(" ")] : entries;
}

/** Returns the ids that `switches` lists, and those of them that start enabled. */
export function parseSwitches(switches: string): { ids: string[]; enabledIds: string[] } {
  const tokens = splitTokens(switches.replaceAll(",", " "));
  const getId = (token: string) => token.replace(/=(on|off)$/, "");
  return {
    ids: [...new Set(tokens.map(getId))],
    enabledIds: tokens.filter((token) => token.endsWith("=on")).map(getId),
  };
}

/** Returns the name of the excerpt that `part` or `view` selects, or `undefined` for the summary. */
export function getExcerptName({ part, view }: AttributeValues): string | undefined {
  const viewName = view.toLowerCase() || "summary";
  if (!["summary", "card", "badge"].includes(viewName)) {
    throw new CheckError("invalid_argument", `view must be summary, card or badge, got "${view}".`);
  }
  return part || (viewName === "summary" ? undefined : viewName);
}
