// Finds the `<handoff-check>` elements of an HTML file, as a browser's parser would.
import { type DefaultTreeAdapterTypes, parse } from "parse5";
import { type AttributeValues, readAttributes } from "./attributes.ts";

type ParsedElement = DefaultTreeAdapterTypes.Element;

export interface FoundElement {
  attributes: AttributeValues;
  /** The position of the start tag, as `LINE:COLUMN`. */
  position: string;
  /** The URL that `src` is resolved against. */
  baseUrl: URL;
}

export function findElements(html: string, pageUrl: URL): FoundElement[] {
  const elements = [...iterateElements(parse(html, { sourceCodeLocationInfo: true }))];
  const baseHrefs = elements.map((element) => (element.tagName === "base" ? getAttribute(element, "href") : undefined));
  const baseUrl = URL.parse(baseHrefs.find((href) => href !== undefined) ?? "", pageUrl) ?? pageUrl;
  return elements
    .filter((element) => element.tagName === "handoff-check")
    .map((element) => ({
      attributes: readAttributes((name) => getAttribute(element, name)),
      position: `${element.sourceCodeLocation?.startLine}:${element.sourceCodeLocation?.startCol}`,
      baseUrl,
    }));
}

/** Yields the descendant elements of `parent` in document order, including the content of templates. */
function* iterateElements(parent: DefaultTreeAdapterTypes.ParentNode): Generator<ParsedElement> {
  for (const node of parent.childNodes) {
    if (!("tagName" in node)) continue;
    yield node;
    yield* iterateElements("content" in node ? node.content : node);
  }
}

function getAttribute(element: ParsedElement, name: string): string | undefined {
  return element.attrs.find((attribute) => attribute.name === name)?.value;
}
