// The tree of the files, and the selected part: its purpose, its text, the signing choice and its checks.
import type { Report } from "handoff-check";
import type { Part, PartCheck, Resigning, ResigningChoice, Workspace } from "handoff-check/lab";
import { createButton, createElement, focusElement } from "../../../pkg/src/shared/dom.ts";
import type { Editor } from "./editor.ts";
import { findPartPath, PartTree } from "./part-tree.ts";

export interface InspectorListener {
  onSelect(partId: string): void;
  /** `text` is `undefined` if the part has its original text again. */
  onEdit(partId: string, text: string | undefined): void;
  onResigningChange(resigning: Resigning): void;
}

const CHECK_STATUSES = [
  { list: "checks_failed", className: "hc-failed", label: "Failed" },
  { list: "checks_not_performed", className: "hc-unchecked", label: "Not checked" },
  { list: "checks_passed", className: "hc-passed", label: "Passed" },
] as const;

export class Inspector {
  readonly element: HTMLElement;
  readonly #listener: InspectorListener;
  readonly #tree: PartTree;
  readonly #heading = createElement("h3");
  readonly #purpose = createElement("p", { className: "lab-purpose" });
  readonly #editorHost = createElement("div", { className: "lab-editor" });
  readonly #errorMessage = createElement("p", { className: "lab-error", role: "alert" });
  readonly #undoButton: HTMLButtonElement;
  readonly #resigningField: HTMLFieldSetElement;
  readonly #checkList = createElement("div", { className: "lab-checks" });
  #editor: Promise<Editor> | undefined;
  #selection: { part: Part; text: string | null; isInvalid: boolean } | undefined;
  #report: Report | undefined;

  constructor(choices: readonly ResigningChoice[], listener: InspectorListener) {
    this.#listener = listener;
    this.#tree = new PartTree(listener.onSelect);
    this.#undoButton = createButton("Undo this edit", () => this.#handleEdit(this.#selection?.part.text ?? ""));
    const radioLabels = choices.map(({ id, label, about }) => {
      const onchange = () => listener.onResigningChange(id);
      const input = createElement("input", { type: "radio", name: "resigning", value: id, onchange });
      return createElement(
        "label",
        {},
        input,
        createElement("span", {}, label, " ", createElement("small", {}, about)),
      );
    });
    const legend = createElement("legend", {}, "After your edits, sign again");
    this.#resigningField = createElement("fieldset", { className: "lab-resigning" }, legend, ...radioLabels);
    const partPanel = createElement(
      "div",
      { className: "lab-part" },
      createElement("div", { className: "lab-part-heading" }, this.#heading, this.#undoButton),
      ...[this.#purpose, this.#editorHost, this.#errorMessage, this.#resigningField, this.#checkList],
    );
    this.element = createElement("div", { className: "lab-inspector" }, this.#tree.element, partPanel);
  }

  /** Displays the part `partId` of `workspace`, or the first part that has text. */
  showWorkspace({ parts, options, problems }: Workspace, partId: string | null): void {
    const requestedPath = findPartPath(parts, partId);
    const path = requestedPath.length > 0 ? requestedPath : findFirstTextPath(parts);
    const editedIds = options.part_texts.map(({ part_id }) => part_id);
    this.#tree.showParts(parts, path, editedIds);
    const part = path.at(-1);
    if (!part) return;
    const editedText = options.part_texts.find(({ part_id }) => part_id === part.id)?.text;
    const errorText = problems.find(({ part_id }) => part_id === part.id)?.message ?? "";
    const text = part.text === null ? null : (editedText ?? part.text);
    this.#selection = { part, text, isInvalid: errorText !== "" };

    this.#heading.textContent = part.label;
    this.#purpose.textContent = part.purpose;
    // Setting the same text again would repeat the alert.
    if (this.#errorMessage.textContent !== errorText) this.#errorMessage.textContent = errorText;
    if (editedText === undefined && this.#undoButton.matches(":focus")) focusElement(this.#heading);
    this.#undoButton.hidden = editedText === undefined;
    this.#editorHost.hidden = text === null;
    this.#resigningField.hidden = text === null || !part.is_signable;
    for (const input of this.#resigningField.querySelectorAll("input")) {
      input.checked = input.value === options.resigning;
    }
    this.showReport(this.#report);
    if (text !== null) void this.#updateEditor();
  }

  /** Displays the result that each check of the selected part has in `report`. */
  showReport(report: Report | undefined): void {
    this.#report = report;
    const checks = this.#selection?.part.checks ?? [];
    this.#checkList.hidden = checks.length === 0;
    this.#checkList.replaceChildren(
      createElement("h4", {}, "Checks that read it ", createElement("small", {}, "with their result on all files")),
      createElement("ul", {}, ...checks.map((check) => renderCheck(check, report))),
    );
  }

  #handleEdit(text: string): void {
    const part = this.#selection?.part;
    if (part) this.#listener.onEdit(part.id, text === part.text ? undefined : text);
  }

  async #updateEditor(): Promise<void> {
    this.#editor ??= import("./editor.ts").then(
      ({ Editor }) => new Editor(this.#editorHost, (text) => this.#handleEdit(text)),
    );
    const editor = await this.#editor.catch(() => undefined);
    if (!editor) {
      this.#errorMessage.textContent = "The editor could not be loaded. Check the connection, and reload the page.";
    } else if (this.#selection && this.#selection.text !== null) {
      const { part, text, isInvalid } = this.#selection;
      editor.showDocument(part.id, part.label, text);
      editor.setInvalid(isInvalid);
    }
  }
}

function findFirstTextPath([part]: readonly Part[]): Part[] {
  return part ? [part, ...(part.text === null ? findFirstTextPath(part.children) : [])] : [];
}

function renderCheck({ code, title, description }: PartCheck, report: Report | undefined): HTMLElement {
  const findResult = (list: (typeof CHECK_STATUSES)[number]["list"]) =>
    report?.[list].find((check) => check.code === code);
  // After a failure this part may have been skipped, so a pass on the other files must not appear to cover it.
  const hasFailure = report?.checks_failed.length !== 0;
  const status = CHECK_STATUSES.find(({ list }) => findResult(list) && !(hasFailure && list === "checks_passed"));
  const reason = status?.list === "checks_not_performed" ? ` ${findResult(status.list)?.detail}` : "";
  return createElement(
    "li",
    {},
    createElement("strong", {}, title),
    " ",
    status && createElement("span", { className: `hc-mark ${status.className}` }, status.label),
    createElement("small", {}, description, reason, " ", createElement("code", {}, code)),
  );
}
