// Downloads the files in the element's `src` attribute.
import { CheckError, isRefusal } from "../error.ts";
import { forEachConcurrently } from "../shared/concurrency.ts";
import { getByteCount, isBlob } from "../shared/file-input.ts";
import { type Download, downloadUrl } from "./download.ts";
import { runWithIdleTimeout } from "./idle-timeout.ts";
import { runCheck } from "./job-queue.ts";

interface RemoteFile {
  url: URL;
  name: string;
  bytes: Download["content"];
  isHtml: boolean;
}

/** Chromium rejects requests when a page has thousands outstanding. */
const MAX_CONCURRENT_DOWNLOADS = 64;

const HTML_SNIFF_BYTES = 512;

/**
 * Downloads each of `urls`, resolved against the document. The first failure aborts the other downloads.
 *
 * All downloads share one idle timeout, because a browser queues requests behind those that are still receiving data.
 */
export async function downloadFiles(urls: string[], signal: AbortSignal): Promise<RemoteFile[]> {
  const notFoundRemedy = "Publish the file there, or correct its URL in src.";
  const files = await runWithIdleTimeout(
    (timeout) => loadRemoteFiles(urls, document.baseURI, (url) => downloadUrl(url, timeout, notFoundRemedy)),
    signal,
  );
  return rejectFallbackPages(files, signal);
}

/** Loads each of `urls`, resolved against `baseUrl`, with at most `MAX_CONCURRENT_DOWNLOADS` calls of `loadUrl` pending. */
export async function loadRemoteFiles(
  urls: string[],
  baseUrl: string,
  loadUrl: (url: URL) => Promise<Download>,
): Promise<RemoteFile[]> {
  const files: RemoteFile[] = new Array(urls.length);
  await forEachConcurrently(urls, MAX_CONCURRENT_DOWNLOADS, async (urlText, index) => {
    const url = URL.parse(urlText, baseUrl);
    if (!url) throw new CheckError("invalid_argument", `"${urlText}" in src is not a URL.`);
    const download = await loadUrl(url);
    files[index] = { url, name: getFileName(url), bytes: download.content, isHtml: await isHtml(download) };
  });
  return files;
}

function getFileName(url: URL): string {
  const segment = url.pathname.split("/").findLast(Boolean) ?? url.host;
  try {
    return decodeURIComponent(segment);
  } catch {
    // A URL can contain a literal `%`, which starts no escape sequence.
    return segment;
  }
}

async function isHtml({ content, mediaType }: Download): Promise<boolean> {
  if (mediaType.toLowerCase().includes("html")) return true;
  const prefix = content.slice(0, HTML_SNIFF_BYTES);
  return /^\s*<(!doctype )?html/i.test(isBlob(prefix) ? await prefix.text() : new TextDecoder().decode(prefix));
}

/**
 * Many hosts respond to a missing URL with an HTML page and status 200. Evidence can also commit to a real HTML file,
 * so an HTML response is accepted only if a preliminary check uses it.
 *
 * @returns `files`.
 * @throws `could_not_load`, naming the URL, if a file is the host's HTML fallback page.
 */
export async function rejectFallbackPages(files: RemoteFile[], signal: AbortSignal): Promise<RemoteFile[]> {
  const htmlFiles = files.filter((file) => file.isHtml);
  if (htmlFiles.length === 0) return files;
  const report = await runCheck(files, { signal }).catch((error: CheckError) => {
    // Only a refusal says anything about the files.
    if (!isRefusal(error)) throw error;
  });
  const usedInputs = report?.inputs.filter(({ taken_for }) => taken_for !== "unrelated" && taken_for !== "litter");
  const usedInputIds = new Set(usedInputs?.map(({ name, size }) => `${size} ${name}`));
  const fallbackPage = htmlFiles.find(({ name, bytes }) => !usedInputIds.has(`${getByteCount(bytes)} ${name}`));
  if (!fallbackPage) return files;
  const remediation = "The host may serve a fallback page for a missing file. Check that the file is published there.";
  const message = `${fallbackPage.url} returned an HTML page that is not part of the evidence. ${remediation}`;
  throw new CheckError("could_not_load", message);
}
