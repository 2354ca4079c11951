// Runs every case and sample through the built wasm module.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { check } from "handoff-check";
import { loadSample, sampleNames } from "handoff-check/samples";
import { commandPath, getSamplePaths, listCases, readFiles, repositoryRoot } from "../support/cases.mjs";

const schema = JSON.parse(readFileSync(join(repositoryRoot, "pkg/dist/report.schema.json"), "utf8"));
const validateReport = new Ajv({ validateFormats: false }).compile(schema);

function assertMatchesSchema(report) {
  assert.ok(validateReport(report), JSON.stringify(validateReport.errors));
}

test("the case and sample lists are not empty", () => {
  assert.ok(listCases().length > 0);
  assert.ok(sampleNames.length >= 10);
});

for (const { name, paths, expected } of listCases()) {
  test(`case ${name} matches expected.json`, async () => {
    const reportPromise = check(readFiles(paths), { singleCase: expected.single_case });
    if (expected.refused) {
      await assert.rejects(reportPromise, ({ code }) => schema.definitions.Code.enum.includes(code));
      return;
    }
    const report = await reportPromise;
    assert.equal(report.verdict, expected.verdict);
    assert.equal(report.exit_code, expected.exit_code);
    assert.deepEqual(report.findings.map(({ code }) => code).sort(), expected.findings);
    assertMatchesSchema(report);
  });
}

for (const name of sampleNames) {
  test(`sample ${name} produces the same report as the command`, async () => {
    const { files, archive } = await loadSample(name);
    const report = await check([...files, ...archive]);
    const { stdout } = spawnSync(commandPath, ["--json", ...getSamplePaths(name)], { encoding: "utf8" });
    assert.deepEqual(report, JSON.parse(stdout));
    assertMatchesSchema(report);
  });
}

test("the schema rejects an unknown verdict", async () => {
  const report = await check(readFiles(getSamplePaths("honest-handoff")));
  assert.equal(validateReport({ ...report, verdict: "fine" }), false);
});

test("loadSample separates the archive that the command lists for each sample", async () => {
  const { stdout } = spawnSync(commandPath, ["sample", "--json"], { encoding: "utf8" });
  for (const { name, archive } of JSON.parse(stdout)) {
    const archiveNames = (await loadSample(name)).archive.map((file) => file.name);
    assert.deepEqual(archiveNames, archive ? [archive] : [], name);
  }
});

test("the option case selects one case, and excludes singleCase", async () => {
  const files = readFiles(listCases().find(({ name }) => name === "pair-two-cases-at-once").paths);
  const { cases, passed } = await check(files);
  assert.deepEqual([cases.length, passed], [2, true]);
  const report = await check(files, { case: cases[1].case_id });
  assert.deepEqual([report.selected_case, report.packs.length], [cases[1].case_id, 2]);
  await assert.rejects(check(files, { case: "absent" }), { code: "case_not_found" });
  await assert.rejects(check(files, { case: "absent", singleCase: true }), { code: "invalid_argument" });
});
