// The text area in which the user pastes or loads keys, with a list of what was read from it.
import type { FileInput } from "../client/files.ts";
import { parseKeyFile } from "../client/job-queue.ts";
import { toCheckError } from "../error.ts";
import { createButton, createElement, saveBlob } from "../shared/dom.ts";

const PREVIEW_DELAY_MS = 400;

export class KeyListEditor {
  readonly element = createElement("div");
  readonly #textInput = createElement("textarea", { rows: 4, spellcheck: false, autocomplete: "off" });
  readonly #previewElement = createElement("div", { className: "hc-key-preview" });
  readonly #statusMessage = createElement("p", { role: "status" });
  readonly #errorMessage = createElement("p", { className: "hc-form-error", role: "alert" });
  #previewTimer: ReturnType<typeof setTimeout> | undefined;

  /** Each of `keys` is `HEX` or `NAME=HEX`. */
  constructor(keys: readonly string[]) {
    const fileInput = createElement("input", { type: "file", hidden: true });
    fileInput.onchange = () => {
      const [file] = fileInput.files ?? [];
      fileInput.value = "";
      if (file) void this.#appendFile(file);
    };
    this.#textInput.value = keys.join("\n");
    this.#textInput.oninput = () => {
      clearTimeout(this.#previewTimer);
      this.#previewTimer = setTimeout(() => void this.#parseText(), PREVIEW_DELAY_MS);
    };
    const hint =
      "Paste a list, a table or a letter. Hex, base64, PEM, JWK and SSH public keys are read. Take them from their holders, not from these files.";
    this.element.append(
      createElement("label", {}, "Keys you got elsewhere", createElement("small", {}, hint), this.#textInput),
      createElement(
        "div",
        { className: "hc-controls" },
        createButton("Open a key file", () => fileInput.click()),
        createButton("Save the list", () => void this.#saveList()),
        fileInput,
      ),
      this.#errorMessage,
      this.#statusMessage,
      this.#previewElement,
    );
    if (keys.length > 0) void this.#parseText();
  }

  /** Resolves to the keys as `HEX` or `NAME=HEX`. If the text is refused, it gets the focus and the result is `undefined`. */
  async readKeys(): Promise<string[] | undefined> {
    const keys = await this.#parseText();
    if (!keys) this.#textInput.focus();
    return keys;
  }

  async #parseText(): Promise<string[] | undefined> {
    clearTimeout(this.#previewTimer);
    const text = this.#textInput.value;
    // An empty text area is how the user clears the keys.
    const keys = text.trim() ? await this.#parseFile({ name: "The text", bytes: new Blob([text]) }) : [];
    if (text !== this.#textInput.value) return this.#parseText();
    if (keys) this.#errorMessage.textContent = "";
    this.#renderPreview(keys ?? []);
    return keys;
  }

  #parseFile(file: FileInput): Promise<string[] | undefined> {
    return parseKeyFile(file).catch((error: unknown) => {
      this.#errorMessage.textContent = toCheckError(error).message;
      return undefined;
    });
  }

  /** Appends the keys of `file`, never its text, so that a refused file changes and displays nothing. */
  async #appendFile(file: File): Promise<void> {
    const keys = await this.#parseFile(file);
    if (!keys) return;
    this.#textInput.value = `${this.#textInput.value.trimEnd()}\n\n${keys.join("\n")}`.trimStart();
    await this.#parseText();
  }

  async #saveList(): Promise<void> {
    const keys = await this.readKeys();
    if (keys?.length === 0) this.#errorMessage.textContent = "There are no keys to save.";
    else if (keys) saveBlob(new Blob([`${keys.join("\n")}\n`], { type: "text/plain" }), "expected-keys.txt");
  }

  #renderPreview(keys: readonly string[]): void {
    const status = keys.length === 1 ? "1 key was read:" : `${keys.length} keys were read:`;
    this.#statusMessage.textContent = keys.length > 0 ? status : "";
    const items = keys.map((entry) => {
      const separatorIndex = entry.lastIndexOf("=");
      const name = separatorIndex < 0 ? "No name" : createElement("bdi", {}, entry.slice(0, separatorIndex));
      return createElement("li", {}, name, createElement("code", {}, entry.slice(separatorIndex + 1)));
    });
    this.#previewElement.replaceChildren(...(items.length > 0 ? [createElement("ul", {}, ...items)] : []));
  }
}
