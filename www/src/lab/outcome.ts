// Renders the effect of the switches and edits: the two verdicts, the changes, any problems, and the downloads.
import type { Report } from "handoff-check";
import type { Edit, Problem, Workspace } from "handoff-check/lab";
import { createButton, createElement, saveBlob } from "../../../pkg/src/shared/dom.ts";

export interface ProblemListener {
  onShowPart(partId: string): void;
  onDiscardUnknownNames(): void;
}

/** Renders one side of the comparison, with the title, qualifiers and status icon of the report in `reportElement`. */
export function renderVerdict(caption: string, reportElement: HTMLElement, attainedLevel: string): HTMLElement {
  const heading = reportElement.querySelector(".hc-verdict");
  const verdictLabel = createElement(
    "strong",
    { className: heading?.className ?? "" },
    heading?.firstChild?.textContent ?? "",
  );
  verdictLabel.classList.replace("hc-verdict", "hc-mark");
  const qualifiers = [...(heading?.children ?? [])].map(({ textContent }) => textContent).join("");
  return createElement(
    "p",
    {},
    createElement("small", {}, caption),
    " ",
    verdictLabel,
    createElement("span", { className: "lab-qualifiers" }, qualifiers.replace(/^\s*·\s*/, "")),
    " ",
    createElement("small", {}, attainedLevel),
  );
}

export function renderEditList(edits: readonly Edit[], report: Report | undefined): HTMLElement[] {
  if (edits.length === 0) return [];
  const rows = edits.map((edit) => renderEditRow(edit, report?.passed === true));
  return [createElement("h3", {}, "What was changed"), createElement("ul", { className: "hc-rows" }, ...rows)];
}

function renderEditRow(edit: Edit, hasPassed: boolean): HTMLElement {
  const { label, what: description, if_passed, change, signing, signing_text } = edit;
  const renderValue = (name: string, text: string) =>
    createElement(
      "div",
      {},
      createElement("dt", {}, name),
      createElement("dd", {}, createElement("code", {}, createElement("bdi", {}, text))),
    );
  const passExplanation = hasPassed && if_passed !== null && ` ${if_passed}`;
  return createElement(
    "li",
    {},
    createElement("p", {}, createElement("strong", {}, `${label}.`), " ", description, passExplanation),
    change !== null &&
      createElement("dl", { className: "hc-facts" }, renderValue("Was", change[0]), renderValue("Now", change[1])),
    createElement("p", { className: `lab-signing lab-${signing}` }, signing_text),
  );
}

export function renderProblems(problems: readonly Problem[], listener: ProblemListener): HTMLElement[] {
  const rows = problems.map(({ part_id: partId, part_name: partName, message }) => {
    const button =
      partId === null
        ? createButton("Continue without it", listener.onDiscardUnknownNames)
        : createButton("Show the text", () => listener.onShowPart(partId));
    const subject = createElement("strong", {}, `${partName ?? "This link"}.`);
    return createElement("li", {}, subject, " ", message, " ", button);
  });
  return [
    createElement("h3", {}, "Nothing was checked"),
    createElement("ul", { className: "hc-rows lab-problems" }, ...rows),
  ];
}

export function renderDownloads({ files, key_file: keyFile, download_note: note }: Workspace): HTMLElement[] {
  const buttons = [...files, ...(keyFile ? [keyFile] : [])].map(({ name, bytes }) =>
    createButton(`Download ${name}`, () => saveBlob(new Blob([bytes]), name)),
  );
  return [
    createElement("h3", {}, "Take the files with you"),
    createElement("p", {}, note),
    createElement("div", { className: "hc-controls" }, ...buttons),
  ];
}
