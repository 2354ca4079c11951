// The dialog in which the user enters, names and pins keys.
import type { CheckOptions } from "../options.ts";
import { createButton, createElement } from "../shared/dom.ts";
import { KeyListEditor } from "./key-list-editor.ts";

export interface UserKeys {
  /** Keys obtained independently of the evidence, each `HEX` or `NAME=HEX`. */
  expected: readonly string[];
  /** Whether `expected` is pinned, or only compared. An empty list pins nothing. */
  isPinned: boolean;
  /** Names for keys found in the files, by key. These keys are never pinned, since they come from the evidence. */
  names: Readonly<Record<string, string>>;
}

export const NO_KEYS: UserKeys = { expected: [], isPinned: true, names: {} };

export function toKeyOptions({ expected, isPinned, names }: UserKeys): CheckOptions {
  const keyNames = Object.entries(names).map(([key, name]) => `${name}=${key}`);
  return { keys: isPinned ? expected : [], knownKeys: expected, keyNames };
}

/**
 * Opens the dialog as a sibling of `anchor`, so that a new result in `anchor` does not remove it. With `keyToName`, the
 * dialog has a field for that key's name.
 */
export function openKeysDialog(
  anchor: HTMLElement,
  keys: UserKeys,
  keyToName: string | undefined,
  onApply: (keys: UserKeys) => void,
): void {
  const nameInput = createElement("input", { type: "text", autocomplete: "off" });
  nameInput.value = keys.names[keyToName ?? ""] ?? "";
  const keyListEditor = new KeyListEditor(keys.expected);
  const pinCheckbox = createElement("input", {
    type: "checkbox",
    checked: keys.isPinned || keys.expected.length === 0,
  });
  const createHint = (text: string) => createElement("small", {}, text);

  const handleSubmit = async (event: Event) => {
    event.preventDefault();
    const expected = await keyListEditor.readKeys();
    const names = { ...keys.names };
    if (keyToName) delete names[keyToName];
    if (keyToName && nameInput.value.trim()) names[keyToName] = nameInput.value.trim();
    // The user can cancel while validation waits for the worker.
    if (!expected || !dialog.open) return;
    dialog.close();
    onApply({ expected, isPinned: pinCheckbox.checked, names });
  };

  const form = createElement(
    "form",
    { onsubmit: handleSubmit },
    createElement("p", { className: "hc-dialog-title" }, "Expected keys"),
    keyToName !== undefined &&
      createElement("label", {}, "Name for the key ", createElement("code", {}, keyToName), nameInput),
    keyListEditor.element,
    createElement(
      "label",
      {},
      pinCheckbox,
      " Only these keys",
      createHint("This pins them: any other signer then fails the check. Otherwise they are only compared."),
    ),
    createElement(
      "div",
      { className: "hc-controls" },
      createElement("button", {}, "Apply"),
      createButton("Cancel", () => dialog.close()),
    ),
  );
  const dialog = createElement("dialog", { className: "hc-dialog", ariaLabel: "Expected keys" }, form);
  const container = createElement("div", { className: "hc-report hc-dialog-container" }, dialog);
  dialog.onclose = () => container.remove();
  anchor.before(container);
  dialog.showModal();
}
