// The text editor. This module holds CodeMirror, and is loaded when a part's text is first displayed.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const THEME = EditorView.theme({
  "&": { maxHeight: "var(--editor-height)", color: "var(--ink)" },
  "&.cm-focused": { outline: "2px solid var(--ink)" },
  ".cm-scroller": { font: "0.76em / 1.5 var(--mono)", overflow: "auto" },
  ".cm-content": { caretColor: "var(--ink)", minHeight: "6em", overflowWrap: "anywhere" },
  ".cm-gutters": { color: "var(--muted)", backgroundColor: "var(--tint)", border: "none" },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: "var(--rule)" },
});

// Colour is reserved for status, so names and values differ only in shade.
const HIGHLIGHT_STYLE = HighlightStyle.define([{ tag: tags.propertyName, color: "var(--muted)" }]);

export class Editor {
  readonly #view: EditorView;
  readonly #onChange: (text: string) => void;
  #documentId: string | undefined;

  constructor(host: HTMLElement, onChange: (text: string) => void) {
    // In a shadow root CodeMirror uses constructed stylesheets, which the page's Content-Security-Policy allows.
    const root = host.attachShadow({ mode: "open" });
    this.#view = new EditorView({ root, parent: root });
    this.#onChange = onChange;
  }

  /** Displays `text` without calling `onChange`. The selection and undo history are kept if nothing differs. */
  showDocument(documentId: string, label: string, text: string): void {
    if (documentId === this.#documentId && text === this.#view.state.sliceDoc()) return;
    this.#documentId = documentId;
    const extensions = [
      // A carriage return is content: it changes the hash.
      EditorState.lineSeparator.of("\n"),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.lineWrapping,
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.#onChange(state.sliceDoc())),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      [history(), lineNumbers(), highlightSpecialChars(), bracketMatching(), json()],
      [THEME, syntaxHighlighting(HIGHLIGHT_STYLE)],
    ];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
  }

  setInvalid(isInvalid: boolean): void {
    this.#view.contentDOM.ariaInvalid = String(isInvalid);
  }
}
