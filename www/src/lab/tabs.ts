// The tabs of the input pane.
import { createButton, createElement } from "../../../pkg/src/shared/dom.ts";
import { TAB_IDS, type TabId } from "./url-state.ts";

const TAB_LABELS: Record<TabId, string> = { examples: "Examples", switches: "Switches", files: "Inspect and edit" };
const INDEX_OFFSETS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export class Tabs {
  readonly element = createElement("div", { className: "hc-report lab-input" });
  readonly #tabs;

  constructor(contents: Record<TabId, HTMLElement>, onSelect: (id: TabId) => void) {
    this.#tabs = TAB_IDS.map((id) => {
      const button = createButton(TAB_LABELS[id], () => onSelect(id));
      Object.assign(button, { id: `lab-tab-${id}`, role: "tab" });
      const panel = createElement("div", { id: `lab-panel-${id}`, role: "tabpanel" }, contents[id]);
      button.setAttribute("aria-controls", panel.id);
      panel.setAttribute("aria-labelledby", button.id);
      return { id, button, panel };
    });
    const buttons = this.#tabs.map(({ button }) => button);
    const tabList = createElement("div", { role: "tablist", ariaLabel: "Input" }, ...buttons);
    tabList.onkeydown = ({ key, target, altKey }) => {
      const offset = INDEX_OFFSETS[key];
      if (offset === undefined || altKey) return;
      const button = buttons.at((buttons.indexOf(target as HTMLButtonElement) + offset) % buttons.length);
      button?.focus();
      button?.click();
    };
    this.element.append(tabList, ...this.#tabs.map(({ panel }) => panel));
  }

  selectTab(selectedId: TabId): void {
    const hasPanelFocus = this.#tabs.some(({ id, panel }) => id !== selectedId && panel.matches(":focus-within"));
    for (const { id, button, panel } of this.#tabs) {
      button.ariaSelected = String(id === selectedId);
      button.tabIndex = id === selectedId ? 0 : -1;
      if (id === selectedId && hasPanelFocus) button.focus();
      panel.hidden = id !== selectedId;
    }
  }
}
