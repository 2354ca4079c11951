/** Returns the element of index.html with this `id`. */
export function getElement<Target extends HTMLElement = HTMLElement>(id: string): Target {
  return document.getElementById(id) as Target;
}

/** The URL of the manual's directory. Undefined in offline.html. */
export const manualUrl = document.querySelector<HTMLAnchorElement>("a#manual")?.href;
