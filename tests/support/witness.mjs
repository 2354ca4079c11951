// A bundle with one stamp, and the download of that stamp's witness.
import { readFileSync } from "node:fs";
import { getCasePaths } from "./cases.mjs";

export const STAMP_TRACE_PATHS = getCasePaths("verify-stamp-trace");
const [stamp] = JSON.parse(readFileSync(STAMP_TRACE_PATHS[0], "utf8")).body.stamps;
export const WITNESS_ID = stamp.anchor_ref.id;
export const STAMP_BYTES = Buffer.from(stamp.stamp_bytes, "hex");
export const OTHER_STAMP_BYTES = Buffer.from(JSON.stringify({ ...JSON.parse(STAMP_BYTES), leaf_count: 999 }));
