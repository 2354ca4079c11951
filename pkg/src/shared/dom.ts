type ElementChild = Node | string | undefined | false;

/** The browser reads a download's Blob asynchronously, so its URL must outlive the click. */
const REVOKE_DELAY_MS = 60_000;

/** Creates a `tag` element with `properties` and `children`. Strings become text nodes, never markup. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: ElementChild[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== undefined && child !== false));
  return element;
}

export function createButton(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return createElement("button", { type: "button", className, onclick }, label);
}

const stylesheetCache = new Map<string, CSSStyleSheet>();

/** Adds `css` to `root` as a constructed stylesheet, which needs no `style-src` in a Content-Security-Policy. */
export function adoptStyles(root: Document | ShadowRoot, css: string): void {
  let stylesheet = stylesheetCache.get(css);
  if (!stylesheet) {
    stylesheet = new CSSStyleSheet();
    stylesheet.replaceSync(css);
    stylesheetCache.set(css, stylesheet);
  }
  if (!root.adoptedStyleSheets.includes(stylesheet)) root.adoptedStyleSheets.push(stylesheet);
}

/** Starts a browser download of `blob` as `fileName`. */
export function saveBlob(blob: Blob, fileName: string): void {
  const href = URL.createObjectURL(blob);
  createElement("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS);
}

/** Opens every `<details>` that is or contains `target`, then focuses `target` and scrolls it into view. */
export function revealElement(target: HTMLElement): void {
  for (let details = target.closest("details"); details; details = details.parentElement?.closest("details") ?? null) {
    details.open = true;
  }
  focusElement(target);
  target.scrollIntoView({ block: "start" });
}

/** Focuses `target` without scrolling, and makes it focusable first if necessary. */
export function focusElement(target: HTMLElement): void {
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}
