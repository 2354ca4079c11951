// A browser compiles each wasm function on its first call, which is most of a small check's time.
import { createExport, preload } from "handoff-check";
import { loadSample } from "handoff-check/samples";

const WARM_UP_SAMPLE = "content-withheld";

/** Loads the verifier. If `isIdle` then holds, checks and renders a sample, and discards the result. */
export async function warmUpVerifier(isIdle: () => boolean): Promise<void> {
  await preload();
  if (!isIdle()) return;
  const { files } = await loadSample(WARM_UP_SAMPLE);
  if (isIdle()) await createExport(files, { format: "html" });
}
