// The scenarios and all samples, grouped by lesson.
import type { Lab } from "handoff-check/lab";
import { createElement } from "../../../pkg/src/shared/dom.ts";
import { formatSourceLink, type Source } from "./url-state.ts";

/** Returns a link to `source`. A plain click calls `onSelect`, and a modified click is left to the browser. */
export function createSourceLink(source: Source, label: string, onSelect: (source: Source) => void): HTMLElement {
  const onclick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    onSelect(source);
  };
  return createElement("a", { href: formatSourceLink(source), onclick }, label);
}

export class Gallery {
  readonly element = createElement("div", { className: "lab-gallery" });
  readonly #searchInput = createElement("input", { type: "search", autocomplete: "off" });
  readonly #matchCount = createElement("small", { role: "status" });
  readonly #groups: { element: HTMLDetailsElement; rows: { element: HTMLElement; searchText: string }[] }[] = [];
  #currentLink: HTMLElement | null = null;

  constructor(lab: Lab, onSelect: (source: Source) => void) {
    const createRow = (source: Source, title: string, story: string, keywords: string[] = []) => ({
      element: createElement("li", {}, createSourceLink(source, title, onSelect), createElement("small", {}, story)),
      searchText: [title, story, ...keywords].join(" ").toLowerCase(),
    });
    const addGroup = (title: string, summary: string, rows: ReturnType<typeof createRow>[]) => {
      const element = createElement(
        "details",
        {},
        createElement("summary", {}, title, " ", createElement("small", {}, String(rows.length))),
        createElement("p", {}, summary),
        createElement("ul", {}, ...rows.map((row) => row.element)),
      );
      this.#groups.push({ element, rows });
    };
    addGroup(
      "Scenarios with switches",
      "Start here: turn a change on, and see what the check makes of it.",
      lab.scenarios.map(({ id, label, about }) => createRow({ sample_name: null, scenario_id: id }, label, about)),
    );
    for (const { title, summary, samples } of lab.listLessons()) {
      const rows = samples.map(({ name, title, story, codes }) =>
        createRow({ sample_name: name, scenario_id: null }, title, story, [name, ...codes]),
      );
      addGroup(title, summary, rows);
    }
    this.#searchInput.oninput = () => this.#filterRows();
    this.element.append(
      createElement("label", {}, "Find by word or code", this.#searchInput),
      this.#matchCount,
      ...this.#groups.map(({ element }) => element),
    );
  }

  /** Marks the link to `source` as current, and opens its lesson. */
  selectSource(source: Source): void {
    const link = this.element.querySelector<HTMLElement>(`a[href="${CSS.escape(formatSourceLink(source))}"]`);
    if (link === this.#currentLink) return;
    this.#currentLink?.removeAttribute("aria-current");
    this.#currentLink = link;
    link?.setAttribute("aria-current", "true");
    link?.closest("details")?.setAttribute("open", "");
    // `scrollIntoView` would scroll the page too.
    const panel = this.element.parentElement;
    if (!link || !panel || link.matches(":focus")) return;
    panel.scrollTop += link.getBoundingClientRect().top - panel.getBoundingClientRect().top - panel.clientHeight / 2;
  }

  #filterRows(): void {
    const words = this.#searchInput.value.toLowerCase().match(/\S+/g) ?? [];
    let matchCount = 0;
    for (const { element, rows } of this.#groups) {
      for (const row of rows) row.element.hidden = !words.every((word) => row.searchText.includes(word));
      const visibleCount = rows.filter((row) => !row.element.hidden).length;
      element.hidden = visibleCount === 0;
      element.open = words.length > 0 || element.contains(this.#currentLink);
      matchCount += visibleCount;
    }
    this.#matchCount.textContent = words.length > 0 ? `Matching examples: ${matchCount}` : "";
  }
}
