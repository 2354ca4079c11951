// The switches of the current scenario.
import { type Scenario, SwitchControls } from "handoff-check/lab";
import { createElement } from "../../../pkg/src/shared/dom.ts";
import { createSourceLink } from "./gallery.ts";
import type { Source } from "./url-state.ts";

export class SwitchPanel {
  readonly element = createElement("div");
  readonly #controlsById = new Map<string, SwitchControls>();
  readonly #sampleNotice: HTMLElement;

  constructor(
    scenarios: readonly Scenario[],
    onChange: (enabledIds: string[]) => void,
    onSelect: (source: Source) => void,
  ) {
    for (const { id, switches } of scenarios) this.#controlsById.set(id, new SwitchControls(switches, onChange));
    const links = scenarios.map(({ id, label }) =>
      createElement("li", {}, createSourceLink({ sample_name: null, scenario_id: id }, label, onSelect)),
    );
    this.#sampleNotice = createElement(
      "div",
      { className: "lab-sample-notice" },
      createElement("p", {}, "A sample has no switches. Change it under Inspect and edit, or open a scenario:"),
      createElement("ul", {}, ...links),
    );
  }

  /** Displays the switches of `scenarioId`, or a notice if it is `null`. */
  showSwitches(scenarioId: string | null, enabledIds: readonly string[]): void {
    const controls = this.#controlsById.get(scenarioId ?? "");
    controls?.setEnabled(enabledIds);
    const content = controls?.element ?? this.#sampleNotice;
    if (this.element.firstChild === content) return;
    const hadFocus = this.element.matches(":focus-within");
    this.element.replaceChildren(content);
    if (hadFocus) content.querySelector<HTMLElement>("input, a")?.focus();
  }
}
