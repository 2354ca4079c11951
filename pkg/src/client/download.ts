// Loads files and modules over the network. Each failure is `could_not_load`, with its cause and a remedy.
import { CheckError, getErrorMessage } from "../error.ts";
import { createYielder } from "../shared/scheduler.ts";
import { IDLE_TIMEOUT_REASON, type IdleTimeout, rejectOnTimeout } from "./idle-timeout.ts";

/** Creating and reading a Blob each cost a round trip to the browser process, so a smaller download stays as bytes. */
const MIN_BLOB_BYTES = 4 << 20;

export interface Download {
  content: Uint8Array<ArrayBuffer> | Blob;
  /** The response's Content-Type, or an empty string. */
  mediaType: string;
}

/**
 * Fetches `url`, and resets `timeout` whenever data arrives.
 *
 * @param notFoundRemedy The remedy for a status that means that `url` is wrong.
 * @throws `could_not_load`, naming `url`, on a network error, an error status or the timeout.
 */
export async function downloadUrl(
  url: URL,
  timeout: IdleTimeout,
  notFoundRemedy: string,
  cache: RequestCache = "default",
): Promise<Download> {
  const createError = (explanation: string, cause?: unknown) =>
    new CheckError("could_not_load", `${url} could not be fetched: ${explanation}`, { cause });
  const explainFailure = (explanation: string) => (cause: unknown) => {
    if (timeout.signal.reason !== IDLE_TIMEOUT_REASON) throw createError(explanation, cause);
    throw createError(`${IDLE_TIMEOUT_REASON}. Check the connection and the server, then check again.`);
  };
  // `fetch` throws the same TypeError for all three causes.
  const response = await fetch(url, { signal: timeout.signal, cache }).catch(
    explainFailure(
      `the request failed or was blocked. Check the connection, that any Content-Security-Policy allows connect-src ${getCspSource(url)}, and that another origin sends CORS headers.`,
    ),
  );
  timeout.reset();
  if (!response.ok) throw createError(`HTTP status ${response.status}. ${getRemedy(response.status, notFoundRemedy)}`);
  const content = await readBody(response, timeout).catch(
    explainFailure("the transfer ended before the file was complete. Check the connection, then check again."),
  );
  return { content, mediaType: response.headers.get("content-type") ?? "" };
}

function getRemedy(status: number, notFoundRemedy: string): string {
  if (status === 401 || status === 403) return "The server denied access. Sign in, or make the file public.";
  if (status === 408 || status === 429 || status >= 500) return "The server is failing or busy. Check again later.";
  return notFoundRemedy;
}

async function readBody(response: Response, timeout: IdleTimeout): Promise<Download["content"]> {
  const reader = response.body?.getReader();
  const yieldIfDue = createYielder();
  const blobs: Blob[] = [];
  const chunks = [];
  let byteCount = 0;
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    chunks.push(chunk.value);
    byteCount += chunk.value.length;
    timeout.reset();
    // Creating one Blob from a whole large download would block the thread.
    if (byteCount >= MIN_BLOB_BYTES) {
      blobs.push(new Blob(chunks.splice(0)));
      byteCount = 0;
      await yieldIfDue();
    }
  }
  if (blobs.length > 0) return new Blob([...blobs, ...chunks]);
  const bytes = new Uint8Array(byteCount);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/** Waits for the dynamic import `modulePromise`. Errors name the module as `subject`. */
export function waitForImport<Module>(subject: string, modulePromise: Promise<Module>): Promise<Module> {
  return rejectOnTimeout(modulePromise).catch((cause: unknown) => {
    // Older browsers cache a failed import until the page is reloaded.
    const remedy =
      "Check the connection, and that all of the package's files are published. If checking again fails, reload the page.";
    const message = `${subject} could not be loaded: ${getErrorMessage(cause)}. ${remedy}`;
    throw new CheckError("could_not_load", message, { cause });
  });
}

export function isSameOrigin(url: URL): boolean {
  return url.origin === globalThis.location?.origin;
}

/** Returns the Content-Security-Policy source expression that allows `url`. */
export function getCspSource(url: URL): string {
  return isSameOrigin(url) ? "'self'" : url.origin;
}
