// Generated from the Rust types by `make types`. Do not edit.

/**
 * How an edit affected the signatures.
 */
export type SigningEffect =
  /**
   * The signatures are those of the unmodified sample.
   */
  | "untouched"
  /**
   * The agents ran the protocol again and signed the resulting records.
   */
  | "as_it_happened"
  /**
   * Something was changed after signing, and signed again.
   */
  | "resigned"
  /**
   * Everything was signed under other keys.
   */
  | "forged";
/**
 * What is signed again after the user's edits.
 */
export type Resigning =
  /**
   * Every signature stays as it was.
   */
  | "nothing"
  /**
   * Each edited pack is sealed again.
   */
  | "pack"
  /**
   * Each edited record is signed again, and its pack is stamped and sealed again.
   */
  | "record";

/**
 * The result of applying the enabled switches to a scenario.
 */
export interface ScenarioOutput {
  /**
   * The files to check.
   */
  files: File[];
  /**
   * The keys to pin while checking them, each as `NAME=HEX`.
   */
  pinned_keys: string[];
  /**
   * One for each switch that is on, in the order of the switches.
   */
  edits: Edit[];
}
/**
 * A file that the lab wrote.
 */
export interface File {
  /**
   * A name or relative path.
   */
  name: string;
  /**
   * Its content.
   */
  bytes: Uint8Array<ArrayBuffer>;
}
/**
 * What one switch or edit did.
 */
export interface Edit {
  /**
   * The id of the switch or part.
   */
  id: string;
  /**
   * The name of the switch or part.
   */
  label: string;
  /**
   * The change, in a sentence or two. It holds whatever the result is.
   */
  what: string;
  /**
   * Why the change went unnoticed. Show it only beside a report that passed.
   */
  if_passed: string | null;
  /**
   * The value that changed, before and after.
   */
  change: [string, string] | null;
  /**
   * How the edit affected the signatures.
   */
  signing: SigningEffect;
  /**
   * `signing` as a sentence.
   */
  signing_text: string;
}
/**
 * A sample with its switches.
 */
export interface Scenario {
  /**
   * The identifier in a URL.
   */
  id: string;
  /**
   * Its name on the page.
   */
  label: string;
  /**
   * Describes the scenario with no switch enabled.
   */
  about: string;
  /**
   * The default message, if the user can edit it.
   */
  message: string | null;
  /**
   * Its switches, in the order they are shown.
   */
  switches: Switch[];
  /**
   * The switch to disable when the user asks for the archive.
   */
  archive_switch: string;
  /**
   * The switch that pins keys, if there is one.
   */
  pin_switch: string | null;
}
/**
 * One change that can be on or off.
 */
export interface Switch {
  /**
   * The identifier in a URL.
   */
  id: string;
  /**
   * Its name on the page.
   */
  label: string;
  /**
   * The heading of its group.
   */
  group: string;
}
/**
 * The text displayed beside the two verdicts.
 */
export interface Comparison {
  /**
   * The level that each report attained, before and after.
   */
  attained: [string, string];
  /**
   * The second report's headline, or if it passes, the titles of the flags and caps that only it has.
   */
  news: string;
}
/**
 * A group of samples that teach one subject.
 */
export interface GalleryLesson {
  /**
   * Its heading.
   */
  title: string;
  /**
   * What its samples show.
   */
  summary: string;
  /**
   * Its samples, the introductory ones first.
   */
  samples: GallerySample[];
}
/**
 * One sample of a lesson.
 */
export interface GallerySample {
  /**
   * The identifier in a URL.
   */
  name: string;
  /**
   * Its name on the page.
   */
  title: string;
  /**
   * What happens in it.
   */
  story: string;
  /**
   * The codes that it demonstrates.
   */
  codes: string[];
}
/**
 * One choice of what is signed again.
 */
export interface ResigningChoice {
  /**
   * The identifier in a URL.
   */
  id: Resigning;
  /**
   * Its name on the page.
   */
  label: string;
  /**
   * Who could do this.
   */
  about: string;
}
/**
 * The result of applying a [`WorkspaceOptions`].
 */
export interface Workspace {
  /**
   * The options without any unknown name, and with the default scenario filled in.
   */
  options: WorkspaceOptions;
  /**
   * The name of the sample or scenario.
   */
  title: string;
  /**
   * What happens in it before any change.
   */
  story: string;
  /**
   * If there is any problem, `files` is empty: a verdict would not be about what the options ask for.
   */
  problems: Problem[];
  /**
   * The files to check.
   */
  files: File[];
  /**
   * The tree of the files. The `text` of an edited part is the one that the edit replaces.
   */
  parts: Part[];
  /**
   * What each switch and edit did.
   */
  edits: Edit[];
  /**
   * Whether an archive is being left out.
   */
  is_archive_omitted: boolean;
  /**
   * The keys that a switch pins.
   */
  switch_keys: string[];
  /**
   * All keys to check `files` against.
   */
  expected_keys: string[];
  /**
   * Whether `expected_keys` is pinned, or only compared.
   */
  are_keys_pinned: boolean;
  /**
   * `expected_keys` as a key file, unless it is empty.
   */
  key_file: File | null;
  /**
   * How to get the same result from the downloads.
   */
  download_note: string;
}
/**
 * Everything that determines the playground's files and keys. A link holds all of it.
 */
export interface WorkspaceOptions {
  /**
   * The sample to start from. If set, `scenario_id` is ignored.
   */
  sample_name: string | null;
  /**
   * The scenario to start from. The default is the first.
   */
  scenario_id: string | null;
  /**
   * The ids of the switches that are on.
   */
  enabled_switches: string[];
  /**
   * Whether to include the archive that a sample initially omits.
   */
  has_archive: boolean;
  /**
   * The parts that the user edited.
   */
  part_texts: PartText[];
  /**
   * What is signed again after `part_texts` is applied.
   */
  resigning: Resigning;
  /**
   * The keys that the user entered, each `HEX` or `NAME=HEX`.
   */
  expected_keys: string[];
  /**
   * Whether `expected_keys` is pinned, or only compared.
   */
  are_keys_pinned: boolean;
}
/**
 * The user's text for one part.
 */
export interface PartText {
  /**
   * The part's id.
   */
  part_id: string;
  /**
   * Its whole new content.
   */
  text: string;
}
/**
 * A reason that the options cannot be applied as they are.
 */
export interface Problem {
  /**
   * The part whose text is invalid. If there is none, the options name something that does not exist.
   */
  part_id: string | null;
  /**
   * The name of that part.
   */
  part_name: string | null;
  /**
   * What is wrong.
   */
  message: string;
}
/**
 * A file, a piece of one, or a group of parts.
 */
export interface Part {
  /**
   * The identifier in a URL: a path, followed for a piece of a JSON file by `#` and a JSON pointer.
   */
  id: string;
  /**
   * Its name in the tree.
   */
  label: string;
  /**
   * What distinguishes it from its siblings, such as a record's type. It may be empty.
   */
  detail: string;
  /**
   * What it is for.
   */
  purpose: string;
  /**
   * The checks that read it.
   */
  checks: PartCheck[];
  /**
   * Its content, if it can be edited.
   */
  text: string | null;
  /**
   * Whether the choice of what is signed again applies to an edit of it.
   */
  is_signable: boolean;
  /**
   * The parts inside it.
   */
  children: Part[];
}
/**
 * A check that reads a part.
 */
export interface PartCheck {
  /**
   * Its code in a report.
   */
  code: string;
  /**
   * Its name.
   */
  title: string;
  /**
   * What it tests.
   */
  description: string;
}
