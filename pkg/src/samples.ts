import sampleLoaders from "build:samples";
import { waitForImport } from "./client/download.ts";
import { CheckError } from "./error.ts";

export interface SampleFile {
  name: string;
  bytes: Uint8Array;
}

export interface Sample {
  files: SampleFile[];
  /** The receipts archive that the sample omits initially, for the user to add. */
  archive: SampleFile[];
}

export const sampleNames: readonly string[] = Object.keys(sampleLoaders);

/** Loads the files that `handoff-check sample NAME DIR` writes. */
export async function loadSample(name: string): Promise<Sample> {
  const importSample = Object.hasOwn(sampleLoaders, name) ? sampleLoaders[name] : undefined;
  if (!importSample) {
    throw new CheckError(
      "invalid_argument",
      `There is no sample "${name}". The command "handoff-check sample" lists them.`,
    );
  }
  const { default: encodedFiles } = await waitForImport(`The sample "${name}"`, importSample());
  const sample: Sample = { files: [], archive: [] };
  for (const { name, base64, isArchive } of encodedFiles) {
    sample[isArchive ? "archive" : "files"].push({ name, bytes: Uint8Array.fromBase64(base64) });
  }
  return sample;
}
