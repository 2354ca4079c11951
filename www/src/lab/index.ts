// The playground. It has its own files, keys and result, and never reads or modifies the user's.
import { type Lab, loadLab, SWITCH_CSS, type Workspace, type WorkspaceOptions } from "handoff-check/lab";
import type { UserKeys } from "handoff-check/result";
import { adoptStyles, createButton, createElement } from "../../../pkg/src/shared/dom.ts";
import { getCurrentView } from "../router.ts";
import { Gallery } from "./gallery.ts";
import { HistoryWriter } from "./history-writer.ts";
import { Inspector } from "./inspector.ts";
import labCss from "./lab.css";
import { ResultPane } from "./result-pane.ts";
import { SwitchPanel } from "./switch-panel.ts";
import { Tabs } from "./tabs.ts";
import {
  createState,
  formatFragment,
  formatSourceLink,
  type PlaygroundState,
  parseFragment,
  type Source,
} from "./url-state.ts";

/** The fragment of the header's link, which returns to the playground as the user left it. */
const RESUME_FRAGMENT = "#playground";

export async function openLab(container: HTMLElement): Promise<void> {
  const playground = new Playground(await loadLab(), container);
  adoptStyles(document, SWITCH_CSS + labCss);
  addEventListener("hashchange", () => playground.loadFragment());
  playground.loadFragment();
}

class Playground {
  readonly #lab: Lab;
  readonly #history = new HistoryWriter();
  readonly #title = createElement("h2");
  readonly #story = createElement("p", { className: "lab-story" });
  readonly #linkStatus = createElement("small", { role: "status" });
  readonly #tabs: Tabs;
  readonly #gallery: Gallery;
  readonly #switchPanel: SwitchPanel;
  readonly #inspector: Inspector;
  readonly #resultPane: ResultPane;
  /** The last state of each sample and scenario, by its link, so that selecting another loses no edit. */
  readonly #savedStates = new Map<string, PlaygroundState>();
  #state = parseFragment(RESUME_FRAGMENT);
  /** The result of `#state`, with the JSON of the members that determine it. */
  #cache: { key: string; workspace: Workspace } | undefined;

  constructor(lab: Lab, container: HTMLElement) {
    this.#lab = lab;
    const selectSource = (source: Source) => this.#selectSource(source);
    this.#gallery = new Gallery(lab, selectSource);
    const setSwitches = (enabled_switches: string[]) => this.#changeOptions({ enabled_switches });
    this.#switchPanel = new SwitchPanel(lab.scenarios, setSwitches, selectSource);
    this.#inspector = new Inspector(lab.listResigningChoices(), {
      onSelect: (partId) => this.#changeSelection({ partId }),
      onEdit: (partId, text) => this.#editPart(partId, text),
      onResigningChange: (resigning) => this.#changeOptions({ resigning }),
    });
    this.#tabs = new Tabs(
      { examples: this.#gallery.element, switches: this.#switchPanel.element, files: this.#inspector.element },
      (tab) => this.#changeSelection({ tab }),
    );
    this.#resultPane = new ResultPane(lab, {
      onAddArchive: () => this.#addArchive(),
      onKeysChange: (keys) => this.#applyKeys(keys),
      onReport: (report) => this.#inspector.showReport(report),
      onShowPart: (partId) => this.#changeSelection({ tab: "files", partId }),
      onDiscardUnknownNames: () => this.#changeOptions(this.#cache?.workspace.options ?? {}),
    });
    const actions = createElement(
      "div",
      { className: "lab-actions" },
      createButton("Link to this state", () => void this.#copyLink()),
      createButton("Start over", () => this.#startOver()),
      this.#linkStatus,
    );
    container.append(
      createElement("div", { className: "hc-report lab-heading" }, this.#title, this.#story, actions),
      createElement(
        "div",
        { className: "lab" },
        ...[this.#tabs.element, this.#resultPane.verdictElement, this.#resultPane.element],
      ),
    );
  }

  /** Displays the state in the URL's fragment, if the fragment is the playground's. */
  loadFragment(): void {
    this.#history.resetEntry();
    if (getCurrentView() !== "playground") return;
    const state = location.hash === RESUME_FRAGMENT ? this.#state : parseFragment(location.hash);
    const { options } = state;
    const defaultScenarioId = options.sample_name === null ? this.#lab.scenarios[0].id : null;
    this.#showState({ ...state, options: { ...options, scenario_id: options.scenario_id ?? defaultScenarioId } });
    // Otherwise Back could not return to this entry's state.
    if (location.hash === RESUME_FRAGMENT) this.#history.replaceFragment(formatFragment(this.#state));
  }

  #showState(state: PlaygroundState): void {
    this.#state = state;
    this.#linkStatus.textContent = "";
    const key = JSON.stringify([state.options, state.keyNames]);
    if (key !== this.#cache?.key) {
      this.#cache = { key, workspace: this.#lab.buildWorkspace(state.options) };
      void this.#resultPane.requestCheck(this.#cache.workspace, state.keyNames);
    }
    const { workspace } = this.#cache;
    this.#savedStates.set(formatSourceLink(state.options), state);
    this.#title.textContent = workspace.title;
    this.#story.textContent = workspace.story;
    this.#tabs.selectTab(state.tab);
    this.#gallery.selectSource(workspace.options);
    this.#switchPanel.showSwitches(workspace.options.scenario_id, workspace.options.enabled_switches);
    if (state.tab === "files") this.#inspector.showWorkspace(workspace, state.partId);
  }

  #pushState(state: PlaygroundState, typingPartId?: string): void {
    this.#showState(state);
    this.#history.pushFragment(formatFragment(state), typingPartId);
  }

  #changeOptions(changes: Partial<WorkspaceOptions>, typingPartId?: string): void {
    this.#pushState({ ...this.#state, options: { ...this.#state.options, ...changes } }, typingPartId);
  }

  /** Selects a tab or part. That changes no file, so it adds no history entry. */
  #changeSelection(changes: Partial<Pick<PlaygroundState, "tab" | "partId">>): void {
    this.#showState({ ...this.#state, ...changes });
    this.#history.replaceFragment(formatFragment(this.#state));
  }

  #selectSource(source: Source): void {
    const { tab } = createState(source);
    this.#pushState({ ...(this.#savedStates.get(formatSourceLink(source)) ?? createState(source)), tab });
  }

  #startOver(): void {
    const { tab, partId, options } = this.#state;
    this.#pushState({ ...createState(this.#cache?.workspace.options ?? options), tab, partId });
  }

  #editPart(partId: string, text: string | undefined): void {
    const otherTexts = this.#state.options.part_texts.filter(({ part_id }) => part_id !== partId);
    const part_texts = text === undefined ? otherTexts : [...otherTexts, { part_id: partId, text }];
    this.#changeOptions({ part_texts }, text === undefined ? undefined : partId);
  }

  #findScenario() {
    return this.#lab.scenarios.find(({ id }) => id === this.#cache?.workspace.options.scenario_id);
  }

  #addArchive(): void {
    const scenario = this.#findScenario();
    const enabled_switches = this.#state.options.enabled_switches.filter((id) => id !== scenario?.archive_switch);
    this.#changeOptions({ enabled_switches, has_archive: !scenario });
  }

  /** Stores the keys from the dialog. If the user removed or unpinned a key that a switch pins, turns that switch off. */
  #applyKeys({ expected, isPinned, names }: UserKeys): void {
    const { options } = this.#state;
    const switchKeys = this.#cache?.workspace.switch_keys ?? [];
    const keepsSwitch = isPinned && switchKeys.every((key) => expected.includes(key));
    const pinSwitch = this.#findScenario()?.pin_switch;
    // The view that opened the dialog has been cleared, so check again even if nothing changed.
    this.#cache = undefined;
    this.#pushState({
      ...this.#state,
      keyNames: names,
      options: {
        ...options,
        enabled_switches: options.enabled_switches.filter((id) => keepsSwitch || id !== pinSwitch),
        expected_keys: expected.filter((key) => !keepsSwitch || !switchKeys.includes(key)),
        are_keys_pinned: isPinned,
      },
    });
  }

  async #copyLink(): Promise<void> {
    this.#history.replaceFragment(formatFragment(this.#state));
    try {
      await navigator.clipboard.writeText(location.href);
      this.#linkStatus.textContent = "Link copied, with your edits and keys.";
    } catch {
      // The Clipboard API needs a secure context and the user's permission.
      this.#linkStatus.textContent = "The clipboard is not available. Copy the link from the address bar.";
    }
  }
}
