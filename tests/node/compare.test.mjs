// `diff`, `createExport`, and the options `baseline` and `redact`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { check, createExport, diff } from "handoff-check";
import { listPaths, readFiles, repositoryRoot } from "../support/cases.mjs";

const FIXTURE_DIRECTORY = join(repositoryRoot, "tests/fixtures/0.1.0");
const files = readFiles(listPaths(join(FIXTURE_DIRECTORY, "altered-message")));
const savedReports = readFiles(["report.json", "report.html"].map((name) => join(FIXTURE_DIRECTORY, name)));

test("diff lists removed records, and names the side of a refusal", async () => {
  assert.equal((await diff(files, files.toReversed())).identical, true);
  const comparison = await diff(files, files.slice(0, 1));
  assert.deepEqual([comparison.records_removed.length, comparison.records_added.length], [2, 0]);
  assert.deepEqual([comparison.exit_code, comparison.findings.settled], [1, []]);
  await assert.rejects(diff(files, []), { code: "no_evidence", message: /^In the new delivery/ });
  await assert.rejects(diff(files, files, { baseline: savedReports[0] }), { code: "invalid_argument" });
});

test("a saved report is a baseline, and alone is refused", async () => {
  for (const baseline of savedReports) {
    const report = await check(files, { baseline });
    assert.deepEqual([report.baseline.same_inputs, report.baseline.same_result], [true, true]);
    assert.equal(report.build.version, report.kernel_version);
    await assert.rejects(check([baseline]), { code: "saved_report", message: /reviewer\.zip/ });
  }
  await assert.rejects(check(files, { baseline: files[0] }), { code: "invalid_baseline" });
  await assert.rejects(check(files, { baseline: true }), { code: "invalid_argument" });
});

test("each export is named for its case, and has content unless redacted", async () => {
  for (const format of ["html", "json", "note", "letter", "letter-html"]) {
    const file = await createExport(files, { format });
    assert.match(file.name, /^handoff-\w+-sample-claim-20417\.(html|json|txt)$/);
    assert.match(await file.text(), /\b82000\b/, format);
    const redactedFile = await createExport(files, { format, redact: true });
    assert.doesNotMatch(await redactedFile.text(), /\b82000\b|amount|water damage/, format);
  }
});

test("createExport passes the note's fields, and rejects bad ones", async () => {
  const note = await createExport(files, { format: "note", reference: "REF-7", examiner: "Okafor", remark: "Seen." });
  assert.match(await note.text(), /REF-7.*Okafor.*UTC.*Seen\./s);
  await assert.rejects(createExport(files, { format: "note", remark: "x".repeat(501) }), { code: "invalid_usage" });
  await assert.rejects(createExport(files, { format: "pdf" }), { code: "invalid_argument" });
  await assert.rejects(createExport(files, {}), { code: "invalid_argument" });
});
