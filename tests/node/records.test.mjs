import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { exportRecords, listRecords } from "handoff-check";
import { commandPath, getSamplePaths, readFiles } from "../support/cases.mjs";

const paths = getSamplePaths("ran-after-refusal");
const files = readFiles(paths);
const runRecordsCommand = (...options) => execFileSync(commandPath, ["records", ...options, ...paths]);

for (const format of ["text", "jsonl", "csv"]) {
  test(`exportRecords returns the command's bytes as ${format}`, async () => {
    const blob = await exportRecords(files, { format, search: "RESERVE" });
    assert.match(await blob.text(), /reserve-funds/);
    assert.deepEqual(Buffer.from(await blob.bytes()), runRecordsCommand("--format", format, "--search", "RESERVE"));
  });
}

test("listRecords returns the command's rows for a case", async () => {
  const lines = runRecordsCommand("--format", "jsonl").toString().trim().split("\n");
  const rows = lines.map((line) => JSON.parse(line));
  assert.deepEqual(await listRecords(files, { case: rows[0].case_id }), { rows, unread_packs: [] });
});

test("an unknown case, an unknown format and an aborted signal are rejected", async () => {
  await assert.rejects(listRecords(files, { case: "other" }), { code: "case_not_found" });
  await assert.rejects(exportRecords(files, { format: "xml" }), { code: "invalid_argument" });
  await assert.rejects(listRecords(files, { signal: AbortSignal.abort() }), { code: "cancelled" });
});
