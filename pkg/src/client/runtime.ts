// Spawns the worker, in Node or in a browser.
import { CheckError, getErrorMessage, isTrustedTypesError, toCheckError } from "../error.ts";
import type { WorkerNotification, WorkerRequest, WorkerResponse } from "../protocol/messages.ts";
import { createElement } from "../shared/dom.ts";
import { getTrustedTypesPolicy } from "../shared/trusted-types.ts";
import { getPublishRemedy, getWorkerUrl, workerScriptCache } from "./assets.ts";
import { getCspSource, isSameOrigin } from "./download.ts";
import { IDLE_TIMEOUT_REASON, rejectOnTimeout } from "./idle-timeout.ts";
import { getBuiltinModule } from "./node.ts";

export interface WorkerPort {
  postMessage(message: WorkerRequest | WorkerNotification, transfer?: ArrayBuffer[]): void;
  /** Sets whether the worker prevents a Node process from exiting. */
  setKeepAlive(isEnabled: boolean): void;
  terminate(): void;
}

export interface WorkerListener {
  onResponse(response: WorkerResponse): void;
  onCrash(reason: string): void;
}

/** Allows a `blob:` worker that runs WebAssembly, and no request to any origin, including the page's own. */
const ISOLATION_POLICY = "default-src 'none'; script-src 'wasm-unsafe-eval'; worker-src blob:";

/** Node has no FileReaderSync. In WebKit, the worker of an opaque origin, such as a `file:` page, cannot read a Blob. */
export const canWorkerReadBlobs =
  !getBuiltinModule && !(globalThis.origin === "null" && navigator.vendor === "Apple Computer, Inc.");

function createStartupError(url: URL, cause: unknown): CheckError {
  if (cause instanceof CheckError || isTrustedTypesError(cause)) return toCheckError(cause);
  const reason = getErrorMessage(cause);
  const message = `The worker at ${url} did not start: ${reason}. ${getStartupRemedy(url, reason)}`;
  return new CheckError("could_not_load", message, { cause });
}

function getStartupRemedy(url: URL, reason: string): string {
  if (reason === IDLE_TIMEOUT_REASON) return "Check the connection, close other tabs, then check again.";
  if (getBuiltinModule || reason.includes("SyntaxError")) {
    return `The file is missing, truncated or not a script. ${getPublishRemedy("worker.js")}`;
  }
  // Browsers report no reason when a policy blocks a worker, so the remedy states what any policy must allow.
  const source = getCspSource(url);
  const policy = `script-src ${source} 'wasm-unsafe-eval'; worker-src blob:; connect-src ${source}`;
  return `Check the connection, and that any Content-Security-Policy allows ${policy}.`;
}

/**
 * Spawns a worker, and waits until its script has run. In a browser it has no network access, unless the host's policy
 * prevents that isolation.
 */
export async function spawnWorker(listener: WorkerListener): Promise<WorkerPort> {
  const url = getWorkerUrl();
  try {
    if (!getBuiltinModule) return await spawnBrowserWorker(url, listener);
    return await spawnNodeWorker(getBuiltinModule, url, listener);
  } catch (error) {
    // The script may be the cause, so the next attempt downloads it again.
    workerScriptCache.clear();
    throw createStartupError(url, error);
  }
}

async function spawnBrowserWorker(url: URL, listener: WorkerListener): Promise<WorkerPort> {
  try {
    return await spawnIsolatedWorker(url, listener);
  } catch (error) {
    const isDownloadError = error instanceof CheckError;
    // `fetch` throws a TypeError when connect-src or CORS blocks it, and neither restricts a worker's own request.
    // After an error status or a timeout, a second request would only delay the same error.
    if (isDownloadError ? !(error.cause instanceof TypeError) : error === IDLE_TIMEOUT_REASON) throw error;
    return spawnHostWorker(url, listener).catch((hostError: unknown) => {
      throw isDownloadError ? error : hostError;
    });
  }
}

async function spawnNodeWorker(
  getModule: NodeJS.Process["getBuiltinModule"],
  url: URL,
  { onResponse, onCrash }: WorkerListener,
): Promise<WorkerPort> {
  // A worker rejects some of the parent's flags, such as --input-type.
  const worker = new (getModule("node:worker_threads").Worker)(url, { execArgv: [] });
  const { promise: loaded, resolve, reject } = Promise.withResolvers();
  worker
    .once("message", resolve)
    .once("error", reject)
    .once("exit", (exitCode) => reject(`exit code ${exitCode}`));
  await waitForScript(loaded, worker);
  worker.on("message", onResponse);
  worker.on("error", (error) => onCrash(getErrorMessage(error)));
  worker.on("exit", (exitCode) => onCrash(`exit code ${exitCode}`));
  return {
    postMessage: (message, transfer) => worker.postMessage(message, transfer),
    setKeepAlive: (isEnabled) => (isEnabled ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

/**
 * Spawns a worker under `ISOLATION_POLICY`. A worker loaded over HTTP gets its policy only from response headers, which
 * a static host does not send. A `blob:` worker inherits the policy of its document, so a hidden frame creates it.
 */
async function spawnIsolatedWorker(url: URL, listener: WorkerListener): Promise<WorkerPort> {
  const policy = getTrustedTypesPolicy();
  const frame = createElement("iframe", {
    srcdoc: policy.createHTML(`<meta http-equiv="Content-Security-Policy" content="${ISOLATION_POLICY}">`),
  });
  frame.style.display = "none";
  try {
    const [script] = await Promise.all([
      url.protocol === "blob:" ? undefined : workerScriptCache.getValue(),
      new Promise((resolve) => {
        frame.onload = resolve;
        // Outside <body>, which client-side routers replace.
        document.documentElement.append(frame);
      }),
    ]);
    const frameWindow = frame.contentWindow as unknown as typeof globalThis;
    const scriptUrl = script ? frameWindow.URL.createObjectURL(script) : url.href;
    const port = await connectWorker(new frameWindow.Worker(policy.createScriptURL(scriptUrl)), listener);
    frameWindow.addEventListener("pagehide", (event) => {
      // Deferred, because termination removes the frame, and doing so during the host's removal makes that throw.
      if (!event.persisted) queueMicrotask(() => listener.onCrash("its frame was removed"));
    });
    const terminate = () => {
      port.terminate();
      frame.remove();
    };
    return { ...port, terminate };
  } catch (error) {
    frame.remove();
    throw error;
  }
}

/** Spawns a worker from the host's own context, for a host that forbids `blob:` workers or has no document. */
async function spawnHostWorker(url: URL, listener: WorkerListener): Promise<WorkerPort> {
  // A worker's URL must be same-origin, but it can import a cross-origin script.
  const scriptUrl =
    url.protocol === "blob:" || isSameOrigin(url)
      ? url.href
      : URL.createObjectURL(new Blob([`importScripts(${JSON.stringify(url)})`], { type: "text/javascript" }));
  return connectWorker(new Worker(getTrustedTypesPolicy().createScriptURL(scriptUrl)), listener);
}

/** Waits for `loaded`, and terminates `worker` if that rejects or times out. */
async function waitForScript(loaded: Promise<unknown>, worker: { terminate(): unknown }): Promise<void> {
  try {
    await rejectOnTimeout(loaded);
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

/** Waits until the script of `worker` has run, then routes its responses and errors to `listener`. */
async function connectWorker(worker: Worker, { onResponse, onCrash }: WorkerListener): Promise<WorkerPort> {
  const { promise: loaded, resolve, reject } = Promise.withResolvers();
  let handleError: (reason: string) => void = reject;
  worker.onmessage = resolve;
  worker.onerror = (event) => {
    event.preventDefault();
    handleError(event.message ? getErrorMessage(event.message) : "the browser did not load it");
  };
  await waitForScript(loaded, worker);
  handleError = onCrash;

  // `worker` may belong to the frame. With this channel, reports are deserialized in the caller's realm.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => onResponse(data);
  port1.onmessageerror = () => onCrash("its response could not be deserialized");
  worker.postMessage({ type: "connect", port: port2 } satisfies WorkerNotification, [port2]);
  return {
    postMessage: (message, transfer = []) => worker.postMessage(message, transfer),
    setKeepAlive: () => {},
    terminate() {
      worker.terminate();
      port1.close();
    },
  };
}
