// The content of an element's shadow root: the switches of a scenario, and the result.
import type { FileInput } from "../client/files.ts";
import { downloadFiles } from "../client/remote-files.ts";
import type { Edit } from "../lab.ts";
import type { Report } from "../report.ts";
import { NO_KEYS, ResultView, type ShowOptions } from "../result.ts";
import { adoptStyles, createElement } from "../shared/dom.ts";
import { type AttributeValues, getExcerptName, parseKeys } from "./attributes.ts";
import { type LoadedScenario, loadExample } from "./example.ts";

export class ExampleView {
  readonly #root: ShadowRoot;
  readonly #resultView: ResultView;
  /** The switches and the description of their edits. It is attached only for a scenario. */
  #scenarioPanel: HTMLElement | undefined;
  /** The headline of a scenario's current report. It is visible only above a part, which has no verdict of its own. */
  readonly #scenarioHeadline = createElement("p", { role: "status" });
  /** The `keys` attribute last copied to the view. Until it changes, keys that the user entered are retained. */
  #appliedKeys = "";
  /** The keys that a scenario's switch added to those of the view. */
  #scenarioKeys: readonly string[] = [];

  constructor(root: ShadowRoot) {
    this.#root = root;
    this.#resultView = new ResultView(root);
  }

  get report(): Report | undefined {
    return this.#resultView.report;
  }

  /** Cancels any check, and removes the result and the switches. */
  clear(): void {
    this.#resultView.clear();
    this.#scenarioPanel?.remove();
    this.#setScenarioKeys([]);
  }

  /** Checks and displays the example that `attributes` describe. */
  show(attributes: AttributeValues): void {
    if (attributes.keys !== this.#appliedKeys) {
      this.#appliedKeys = attributes.keys;
      this.#resultView.keys = { ...NO_KEYS, expected: parseKeys(attributes.keys) };
    }
    const isGenerated = Boolean(attributes.sample || attributes.scenario);
    // `loadFiles` completes the options, so that an invalid attribute is displayed like any other error.
    const options: ShowOptions = {
      compact: true,
      label: isGenerated ? "Sample" : undefined,
      manual: attributes.manual || undefined,
      expect: attributes.expect || undefined,
      // The user has no further file of generated evidence.
      fileChooser: !isGenerated,
    };
    const loadFiles = async (signal: AbortSignal) => {
      options.excerpt = getExcerptName(attributes);
      const example = await loadExample(attributes, (urls) => downloadFiles(urls, signal));
      // `expect` describes only the initial state.
      const laterOptions = { ...options, expect: undefined };
      const { files, archive = [], scenario } = example;
      if (archive.length > 0) options.onAddArchive = () => this.#showAndFocus([...files, ...archive], laterOptions);
      if (scenario) Object.assign(options, await this.#mountScenario(scenario, laterOptions, signal));
      return files;
    };
    this.#scenarioHeadline.className = attributes.part ? "hc-scenario-headline" : "hc-visually-hidden";
    this.#scenarioHeadline.textContent = "";
    void this.#resultView.show(loadFiles, options).then((report) => {
      if (report && attributes.part) this.#scenarioHeadline.textContent = report.headline;
    });
  }

  #showAndFocus(files: FileInput[], options: ShowOptions): void {
    void this.#resultView.show(files, { ...options, focus: true });
  }

  /** Displays the switches of `scenario`, and returns the options of its initial state. */
  async #mountScenario(scenario: LoadedScenario, options: ShowOptions, signal: AbortSignal): Promise<ShowOptions> {
    const { SwitchControls, SWITCH_CSS } = await import("../lab.ts");
    signal.throwIfAborted();
    const editList = createElement("ul", { className: "hc-edits" });

    const applySwitches = (enabledIds: readonly string[]) => {
      const { files, pinned_keys, edits } = scenario.buildOutput(enabledIds);
      controls.setEnabled(enabledIds);
      editList.replaceChildren(...edits.map(renderEdit));
      this.#setScenarioKeys(pinned_keys);
      const idsWithArchive = enabledIds.filter((id) => !scenario.archiveSwitchIds.includes(id));
      const stateOptions: ShowOptions = {
        label: edits.length > 0 ? "Modified sample" : "Sample",
        onAddArchive: idsWithArchive.length < enabledIds.length ? () => void showState(idsWithArchive) : undefined,
      };
      return { files, stateOptions };
    };
    const showState = async (enabledIds: readonly string[]) => {
      // The view is empty during a check. Retaining the height keeps the host's text from moving twice.
      const { style, offsetHeight } = this.#root.querySelector<HTMLElement>(".hc-report:not(.hc-scenario)") ?? panel;
      style.minHeight = `${offsetHeight}px`;
      const { files, stateOptions } = applySwitches(enabledIds);
      this.#scenarioHeadline.textContent = "";
      const report = await this.#resultView.show(files, { ...options, ...stateOptions });
      style.minHeight = "";
      if (report) this.#scenarioHeadline.textContent = report.headline;
    };

    const controls = new SwitchControls(scenario.switches, (enabledIds) => void showState(enabledIds));
    const panel = createElement(
      "div",
      { className: "hc-report hc-scenario" },
      controls.element,
      editList,
      this.#scenarioHeadline,
    );
    adoptStyles(this.#root, SWITCH_CSS);
    this.#scenarioPanel?.remove();
    this.#scenarioPanel = panel;
    if (scenario.switches.length > 0) this.#root.prepend(panel);
    return applySwitches(scenario.initialSwitchIds).stateOptions;
  }

  /** Replaces the keys that the scenario pins, and retains those of the attribute and the user. */
  #setScenarioKeys(pinnedKeys: readonly string[]): void {
    const { keys } = this.#resultView;
    const otherKeys = keys.expected.filter((key) => !this.#scenarioKeys.includes(key));
    this.#scenarioKeys = pinnedKeys.filter((key) => !otherKeys.includes(key));
    const isPinned = keys.isPinned || pinnedKeys.length > 0;
    this.#resultView.keys = { ...keys, expected: [...otherKeys, ...this.#scenarioKeys], isPinned };
  }
}

function renderEdit({ what: description, signing_text }: Edit): HTMLElement {
  return createElement("li", {}, description, " ", createElement("small", {}, signing_text));
}
