// Checks one element of a built site in Node, reading its `src` from the site's directory.
import { readFile } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Download } from "../client/download.ts";
import { runRetainedCheck } from "../client/job-queue.ts";
import { loadRemoteFiles, rejectFallbackPages } from "../client/remote-files.ts";
import { CheckError, getErrorMessage } from "../error.ts";
import { getExcerptName, parseKeys } from "./attributes.ts";
import { hasSource, loadExample } from "./example.ts";
import type { FoundElement } from "./find-elements.ts";

export interface Site {
  directory: string;
  /** The URL at which `directory` is published. It ends in `/`. */
  url: URL;
}

/**
 * Returns one sentence for each difference between the element's attributes and its report.
 *
 * @throws `CheckError` if the element produces no report, or has no `expect` to compare it with.
 */
export async function checkElement({ attributes, baseUrl }: FoundElement, site: Site): Promise<string[]> {
  if (!hasSource(attributes)) throw new CheckError("invalid_argument", "The element has no sample, scenario or src.");
  const excerptName = getExcerptName(attributes);
  const controller = new AbortController();
  const { files, pinnedKeys } = await loadExample(attributes, async (urls) =>
    rejectFallbackPages(await loadRemoteFiles(urls, baseUrl.href, (url) => readSiteFile(url, site)), controller.signal),
  );
  try {
    const keys = [...parseKeys(attributes.keys), ...pinnedKeys];
    const handle = await runRetainedCheck(files, { keys, signal: controller.signal });
    const context = { manual: undefined, label: undefined, checkedAt: "" };
    const mismatches = await handle.renderPart("mismatches", context, attributes.expect);
    if (!attributes.expect) throw new CheckError("invalid_argument", mismatches);
    const excerptError = excerptName && (await handle.renderPart("excerptError", context, excerptName));
    return [excerptError ?? "", mismatches].filter((sentence) => sentence !== "");
  } finally {
    // Releases the report in the worker.
    controller.abort();
  }
}

export function isHtmlPath(path: string): boolean {
  return /\.html?$/i.test(path);
}

async function readSiteFile(url: URL, site: Site): Promise<Download> {
  if (url.protocol === "data:") {
    const content = await (await fetch(url)).blob();
    return { content, mediaType: content.type };
  }
  if (!url.href.startsWith(site.url.href)) {
    const remediation = "Publish the file with the site, or give the site's URL in --base.";
    throw new CheckError("could_not_load", `${formatUrl(url, site)} in src is outside the site. ${remediation}`);
  }
  try {
    const directoryUrl = pathToFileURL(join(resolve(site.directory), sep));
    const path = fileURLToPath(new URL(`./${url.pathname.slice(site.url.pathname.length)}`, directoryUrl));
    return { content: await readFile(path), mediaType: isHtmlPath(path) ? "text/html" : "" };
  } catch (cause) {
    const remediation = "If the site is published under a path, give it in --base.";
    const message = `${formatUrl(url, site)} in src could not be read: ${getErrorMessage(cause)}. ${remediation}`;
    throw new CheckError("could_not_load", message, { cause });
  }
}

function formatUrl(url: URL, site: Site): string {
  return url.origin === site.url.origin ? url.pathname : url.href;
}
