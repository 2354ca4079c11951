import { preload } from "./client/job-queue.ts";
import { ATTRIBUTE_NAMES, type HandoffCheckAttributes, readAttributes } from "./embed/attributes.ts";
import { hasSource } from "./embed/example.ts";
import { ExampleView } from "./embed/example-view.ts";
import type { Report } from "./report.ts";
import { adoptStyles, createElement } from "./shared/dom.ts";
import elementCss from "./ui/element.css";

// Declares the types of `handoff-report` and `handoff-error` for a program that imports only this module.
export type {} from "./result.ts";
export type { HandoffCheckAttributes };

declare global {
  interface HTMLElementTagNameMap {
    "handoff-check": HandoffCheckElement;
  }
}

/**
 * Outside the shadow root, a key event's target is the host element, so a page cannot tell that the user is typing and
 * would run its shortcuts.
 */
function containKeyEvent(event: Event): void {
  const isInForm = (event.target as Element).closest("dialog, input, select, textarea") !== null;
  if (isInForm || event.defaultPrevented) event.stopPropagation();
}

// A server build has no HTMLElement, and must still be able to import this module.
const BaseElement = globalThis.HTMLElement ?? (class {} as typeof HTMLElement);

/** A live check of a `sample`, a `scenario` or the files in `src`. `HandoffCheckAttributes` describes the properties. */
export class HandoffCheckElement extends BaseElement {
  static readonly observedAttributes = ATTRIBUTE_NAMES;
  declare sample: string;
  declare scenario: string;
  declare switches: string;
  declare src: string;
  declare keys: string;
  declare view: string;
  declare expect: string;
  declare manual: string;

  readonly #exampleView: ExampleView;
  readonly #intersectionObserver = new IntersectionObserver((entries) => this.#handleIntersection(entries));
  /** No check starts until the element has intersected the viewport. */
  #hasIntersected = false;
  /** Incremented on every change, so that consecutive changes start one check. */
  #generation = 0;

  static {
    for (const name of ATTRIBUTE_NAMES) {
      Object.defineProperty(HandoffCheckElement.prototype, name, {
        get(this: HTMLElement) {
          // The DOM defines `part` as a token list. Only its setter is replaced, which would write null as "null".
          return name === "part" ? Reflect.get(BaseElement.prototype, name, this) : (this.getAttribute(name) ?? "");
        },
        set(this: HTMLElement, value: string | null | undefined) {
          if (value === null || value === undefined) this.removeAttribute(name);
          else this.setAttribute(name, value);
        },
      });
    }
  }

  constructor() {
    super();
    const shadowRoot = this.attachShadow({ mode: "open" });
    this.#exampleView = new ExampleView(shadowRoot);
    shadowRoot.append(createElement("slot"));
    adoptStyles(shadowRoot, elementCss);
    for (const type of ["keydown", "keypress", "keyup"]) shadowRoot.addEventListener(type, containKeyEvent);
    this.#upgradeProperties();
  }

  /** The displayed report, for a listener that was added after its event. */
  get report(): Report | undefined {
    return this.#exampleView.report;
  }

  connectedCallback(): void {
    if (!this.#hasIntersected) this.#intersectionObserver.observe(this);
    void this.#restartCheck();
  }

  disconnectedCallback(): void {
    this.#intersectionObserver.disconnect();
    void this.#restartCheck();
  }

  attributeChangedCallback(_name: string, oldValue: string | null, newValue: string | null): void {
    if (oldValue !== newValue) void this.#restartCheck();
  }

  /** A property assigned before the element was defined is an own property, which would shadow its accessor. */
  #upgradeProperties(): void {
    for (const name of ATTRIBUTE_NAMES) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  #handleIntersection(entries: IntersectionObserverEntry[]): void {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    this.#hasIntersected = true;
    this.#intersectionObserver.disconnect();
    void this.#restartCheck();
  }

  async #restartCheck(): Promise<void> {
    const generation = ++this.#generation;
    this.#exampleView.clear();
    await Promise.resolve();
    if (generation !== this.#generation || !this.isConnected || !this.#hasIntersected) return;
    const attributes = readAttributes((name) => this.getAttribute(name));
    if (!hasSource(attributes)) return;
    // Load the wasm module in parallel with the files. The check reports any failure.
    preload().catch(() => {});
    this.#exampleView.show(attributes);
  }
}

if (globalThis.customElements && !customElements.get("handoff-check")) {
  customElements.define("handoff-check", HandoffCheckElement);
}
