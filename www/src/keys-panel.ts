// The "Expected keys" section, which displays the user's keys whether or not files are loaded.
import { NO_KEYS, type ResultView, type UserKeys } from "handoff-check/result";
import { createElement } from "../../pkg/src/shared/dom.ts";
import { getElement } from "./page.ts";

function formatKeyStatus({ expected, isPinned }: UserKeys): string {
  if (expected.length === 0) return "None. Without them, a check cannot confirm who signed.";
  const keyCount = expected.length === 1 ? "1 key" : `${expected.length} keys`;
  const mode = isPinned ? "pinned" : "compared, not pinned,";
  return `${keyCount} ${mode} for all your files, until you clear them or leave this page. Samples do not use them.`;
}

export function initializeKeysPanel(resultView: ResultView): void {
  const editButton = getElement("edit-keys");
  const clearButton = getElement("clear-keys");
  const renderPanel = () => {
    const { expected } = resultView.keys;
    getElement("keys-status").textContent = formatKeyStatus(resultView.keys);
    getElement("keys-list").replaceChildren(...expected.map((key) => createElement("li", {}, key)));
    editButton.textContent = expected.length === 0 ? "Enter keys" : "Edit keys";
    clearButton.hidden = expected.length === 0;
  };
  editButton.onclick = () => resultView.editKeys();
  clearButton.onclick = () => {
    // `clearButton` is about to be hidden.
    editButton.focus();
    resultView.applyKeys(NO_KEYS);
  };
  resultView.onKeysChange = renderPanel;
  renderPanel();
}
