// The checkboxes of a scenario's switches, for the playground and the element.
import type { Switch } from "../protocol/lab-types.ts";
import { createElement } from "../shared/dom.ts";
import switchCss from "./switch-controls.css";

/** The stylesheet that the root of a `SwitchControls` must adopt. */
export const SWITCH_CSS: string = switchCss;

export class SwitchControls {
  readonly element = createElement("div", { className: "hc-switches" });
  readonly #checkboxes: HTMLInputElement[] = [];

  /** Renders `switches` under the headings of their groups. `onChange` receives the ids that are enabled. */
  constructor(switches: readonly Switch[], onChange: (enabledIds: string[]) => void) {
    for (const [group, members] of Map.groupBy(switches, ({ group }) => group)) {
      const labels = members.map(({ id, label }) => {
        const checkbox = createElement("input", { type: "checkbox", value: id, autocomplete: "off" });
        this.#checkboxes.push(checkbox);
        return createElement("label", {}, checkbox, label);
      });
      this.element.append(createElement("fieldset", {}, createElement("legend", {}, group), ...labels));
    }
    this.element.onchange = () => onChange(this.#checkboxes.filter(({ checked }) => checked).map(({ value }) => value));
  }

  /** Checks exactly the switches in `enabledIds`, without calling `onChange`. */
  setEnabled(enabledIds: readonly string[]): void {
    for (const checkbox of this.#checkboxes) checkbox.checked = enabledIds.includes(checkbox.value);
  }
}
