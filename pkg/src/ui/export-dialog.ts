// The dialog in which the user adds a reference, a name and a remark to a note or a letter.
import { type ExportFormat, renderExport } from "../client/exports.ts";
import { toCheckError } from "../error.ts";
import { createButton, createElement, saveBlob } from "../shared/dom.ts";
import type { ReportSession } from "./report-session.ts";

export interface ExportDialogOptions {
  title: string;
  hint: string;
  hasRemark: boolean;
  /** The label of each download button, by format. Enter activates the first. */
  buttons: Partial<Record<ExportFormat, string>>;
}

/** What the user last typed for each report, so that its note and its letter need the fields once. */
const draftsByElement = new WeakMap<HTMLElement, Record<"reference" | "examiner" | "remark", string>>();

export async function openExportDialog(session: ReportSession, options: ExportDialogOptions): Promise<undefined> {
  const { title, hint, hasRemark, buttons } = options;
  const draft = draftsByElement.get(session.element) ?? { reference: "", examiner: "", remark: "" };
  draftsByElement.set(session.element, draft);
  const createField = (label: string, name: keyof typeof draft) => {
    const input = name === "remark" ? createElement("textarea", { rows: 4 }) : createElement("input", { type: "text" });
    input.autocomplete = "off";
    input.value = draft[name];
    input.oninput = () => {
      draft[name] = input.value;
    };
    return createElement("label", {}, label, input);
  };
  const errorMessage = createElement("p", { className: "hc-form-error", role: "alert" });

  const handleSubmit = async (event: SubmitEvent) => {
    event.preventDefault();
    const format = (event.submitter as HTMLButtonElement).value as ExportFormat;
    const context = { ...session.context, ...draft, remark: hasRemark ? draft.remark : "" };
    try {
      const file = await renderExport(session.handle, context, format);
      saveBlob(file, file.name);
      dialog.close();
    } catch (error) {
      errorMessage.textContent = toCheckError(error).message;
    }
  };
  const form = createElement(
    "form",
    { onsubmit: handleSubmit },
    createElement("p", { className: "hc-dialog-title" }, title),
    createElement("small", {}, hint),
    createField("Reference", "reference"),
    createField("Your name", "examiner"),
    hasRemark && createField("Remark", "remark"),
    errorMessage,
    createElement(
      "div",
      { className: "hc-controls" },
      ...Object.entries(buttons).map(([value, label]) => createElement("button", { value }, label)),
      createButton("Cancel", () => dialog.close()),
    ),
  );
  const dialog = createElement("dialog", { className: "hc-dialog hc-export-dialog", ariaLabel: title }, form);
  dialog.onclose = () => dialog.remove();
  session.element.after(dialog);
  dialog.showModal();
}
