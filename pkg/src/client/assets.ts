// Locates and loads the package's assets: the worker's script and the wasm modules.
import { CheckError, getErrorMessage } from "../error.ts";
import { createOptionType, type OptionSchema, validateOptions } from "../options.ts";
import type { ModuleName } from "../protocol/messages.ts";
import { isBlob } from "../shared/file-input.ts";
import { AsyncCache } from "./async-cache.ts";
import { type Download, downloadUrl } from "./download.ts";
import { runWithIdleTimeout } from "./idle-timeout.ts";
import { getBuiltinModule } from "./node.ts";

/** The locations of the package's assets. By default they are beside the script. */
export interface AssetUrls {
  /** The URL of `verifier.wasm`, or its bytes. With it, `sanning.wasm` is never loaded. */
  wasm?: string | URL | Uint8Array<ArrayBuffer>;
  /** The URL of `lab.wasm`, or its bytes. Only a scenario loads it. */
  labWasm?: string | URL | Uint8Array<ArrayBuffer>;
  /** The URL of `worker.js`. */
  worker?: string | URL;
}

const WASM_OPTION = createOptionType("a string, URL or Uint8Array", "String", "URL", "Uint8Array");
const ASSET_URL_SCHEMA: OptionSchema<AssetUrls> = {
  wasm: WASM_OPTION,
  labWasm: WASM_OPTION,
  worker: createOptionType("a string or URL", "String", "URL"),
};
const WASM_MAGIC = [0, 0x61, 0x73, 0x6d];
/** A module whose only section declares the type `() -> v128`. It is valid only with SIMD. */
const SIMD_PROBE = [...WASM_MAGIC, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b];

const configuredUrls: AssetUrls = {};
const downloadedUrls = new Set<string>();

/** The compiled modules, which all workers share. */
export const moduleCaches: Record<ModuleName, AsyncCache<WebAssembly.Module>> = {
  verifier: new AsyncCache(() =>
    compileWasm("verifier.wasm", configuredUrls.wasm ?? new URL("./verifier.wasm", import.meta.url)),
  ),
  sanning: new AsyncCache(() => compileWasm("sanning.wasm", new URL("./sanning.wasm", import.meta.url))),
};

/** The content of `worker.js`, so that a later worker starts without a request. */
export const workerScriptCache = new AsyncCache(async () => {
  return new Blob([await downloadAsset("worker.js", getWorkerUrl())], { type: "text/javascript" });
});

/** Sets the asset URLs, for a host that moves the files. Call it before the first check. */
export function configure(urls: AssetUrls): void {
  validateOptions("configure", urls, ASSET_URL_SCHEMA);
  Object.assign(configuredUrls, urls);
  if (urls.worker) workerScriptCache.clear();
}

function resolveUrl(url: string | URL): URL {
  return new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href ?? import.meta.url);
}

// Bundlers copy an asset only when its URL has the literal form `new URL("./…", import.meta.url)`.
export function getWorkerUrl(): URL {
  return resolveUrl(configuredUrls.worker ?? new URL("./worker.js", import.meta.url));
}

export function isWasmConfigured(): boolean {
  return configuredUrls.wasm !== undefined;
}

export function getConfiguredLabWasm(): AssetUrls["labWasm"] {
  return configuredUrls.labWasm;
}

export function getPublishRemedy(fileName: string): string {
  // `configure` has no option for sanning.wasm, because verifier.wasm replaces it.
  const configurableName = fileName === "sanning.wasm" ? "verifier.wasm" : fileName;
  return `Publish the package's ${fileName} there, or pass the URL of ${configurableName} to configure(). If this is not your site, tell its operator.`;
}

async function downloadAsset(fileName: string, url: URL): Promise<Download["content"]> {
  // A second download follows a failure, and the HTTP cache may hold the corrupt response that caused it.
  const cache = downloadedUrls.has(url.href) ? "reload" : "default";
  downloadedUrls.add(url.href);
  return (await runWithIdleTimeout((timeout) => downloadUrl(url, timeout, getPublishRemedy(fileName), cache))).content;
}

/** Reads and compiles `source`. Errors name it as `fileName`. */
export async function compileWasm(
  fileName: string,
  source: NonNullable<AssetUrls["wasm"]>,
): Promise<WebAssembly.Module> {
  if (!globalThis.WebAssembly) {
    const remedy = "Turn it on for this site, use another browser, or use the handoff-check command.";
    const message = `WebAssembly is turned off, as it is in some browsers' lockdown and enhanced security modes. ${remedy}`;
    throw new CheckError("could_not_load", message);
  }
  const bytes = ArrayBuffer.isView(source) ? source : await readWasm(fileName, resolveUrl(source));
  return WebAssembly.compile(bytes).catch((cause: unknown) => {
    const message = `${fileName} could not be compiled. ${explainCompileError(bytes)}`;
    throw new CheckError("could_not_load", message, { cause });
  });
}

/** Returns the error for a compiled module, `fileName`, that could not be instantiated. */
export function createInstantiationError(fileName: string, cause: unknown): CheckError {
  const remedy =
    "Close other tabs and reload the page. If that fails, publish all of the package's files from one version.";
  return new CheckError("could_not_load", `${fileName} did not start: ${getErrorMessage(cause)}. ${remedy}`, { cause });
}

/** All three causes throw a `CompileError`, but a Content-Security-Policy does not restrict `validate`. */
function explainCompileError(bytes: Uint8Array<ArrayBuffer>): string {
  if (WebAssembly.validate(bytes)) return "A Content-Security-Policy must allow script-src 'wasm-unsafe-eval'.";
  if (!WebAssembly.validate(Uint8Array.from(SIMD_PROBE))) {
    return "This browser or processor has no WebAssembly SIMD. Use a current browser, or the handoff-check command.";
  }
  return `It is truncated or corrupt (${bytes.length} bytes). Check again. If that fails, the site's operator must publish the file again.`;
}

// `compileStreaming` would require the host to send Content-Type: application/wasm.
async function readWasm(fileName: string, url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const remedy = getPublishRemedy(fileName);
  const content =
    getBuiltinModule && url.protocol === "file:"
      ? await getBuiltinModule("node:fs/promises")
          .readFile(url)
          .catch((cause: unknown) => {
            const message = `${url} could not be read: ${getErrorMessage(cause)}. ${remedy}`;
            throw new CheckError("could_not_load", message, { cause });
          })
      : await downloadAsset(fileName, url);
  const bytes = isBlob(content) ? await content.bytes() : content;
  if (bytes.subarray(0, WASM_MAGIC.length).every((byte, index) => byte === WASM_MAGIC[index])) return bytes;
  throw new CheckError("could_not_load", `${url} is not WebAssembly; it may be an HTML page. ${remedy}`);
}
