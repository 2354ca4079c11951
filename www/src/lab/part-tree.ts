// The inspector's tree, as nested lists of disclosure buttons.
import type { Part } from "handoff-check/lab";
import { createButton, createElement } from "../../../pkg/src/shared/dom.ts";

/** Returns the part with this `id`, preceded by its ancestors, or an empty array. */
export function findPartPath(parts: readonly Part[], id: string | null): Part[] {
  for (const part of parts) {
    const descendants = findPartPath(part.children, id);
    if (part.id === id || descendants.length > 0) return [part, ...descendants];
  }
  return [];
}

export class PartTree {
  readonly element = createElement("nav", { className: "lab-tree", ariaLabel: "Parts of the files" });
  readonly #onSelect: (id: string) => void;
  readonly #rows = new Map<string, { button: HTMLElement; editMark: HTMLElement; list: HTMLElement | undefined }>();
  readonly #expandedIds = new Set<string>();
  /** The ids and labels that `element` was rendered from. */
  #structure = "";
  #selectedId: string | undefined;

  constructor(onSelect: (id: string) => void) {
    this.#onSelect = onSelect;
  }

  /** Displays `parts`, in which the last of `selectedPath` is selected. */
  showParts(parts: readonly Part[], selectedPath: readonly Part[], editedIds: readonly string[]): void {
    const structure = JSON.stringify(parts, ["id", "label", "detail", "children"]);
    const selectedId = selectedPath.at(-1)?.id;
    const hadFocus = this.element.matches(":focus-within");
    if (selectedId !== this.#selectedId) for (const { id } of selectedPath) this.#expandedIds.add(id);
    this.#selectedId = selectedId;
    if (structure !== this.#structure) {
      this.#structure = structure;
      this.#rows.clear();
      // Open the first file, so that the tree shows what a file contains.
      this.#expandedIds.add(parts.find(({ children }) => children.length > 0)?.id ?? "");
      this.element.replaceChildren(this.#renderList(parts));
    }
    const markedIds = new Set(editedIds.flatMap((id) => findPartPath(parts, id).map((part) => part.id)));
    for (const [id, { editMark }] of this.#rows) editMark.hidden = !markedIds.has(id);
    this.#updateRows();
    if (hadFocus && !this.element.matches(":focus-within")) this.#rows.get(selectedId ?? "")?.button.focus();
  }

  #renderList(parts: readonly Part[]): HTMLElement {
    const items = parts.map(({ id, label, detail, children }) => {
      const button = createButton("", () => this.#activateRow(id));
      const editMark = createElement("em", {}, "edited");
      button.append(createElement("span", {}, label), " ", editMark, " ", createElement("small", {}, detail));
      const list = children.length > 0 ? this.#renderList(children) : undefined;
      this.#rows.set(id, { button, editMark, list });
      return createElement("li", {}, button, list);
    });
    return createElement("ul", {}, ...items);
  }

  /** Selects and expands a row. If it is already selected, toggles it. */
  #activateRow(id: string): void {
    if (id !== this.#selectedId) this.#onSelect(id);
    else if (!this.#expandedIds.delete(id)) this.#expandedIds.add(id);
    this.#updateRows();
  }

  #updateRows(): void {
    for (const [id, { button, list }] of this.#rows) {
      button.ariaCurrent = id === this.#selectedId ? "true" : null;
      if (!list) continue;
      list.hidden = !this.#expandedIds.has(id);
      button.ariaExpanded = String(!list.hidden);
    }
  }
}
