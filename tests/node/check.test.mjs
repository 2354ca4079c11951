import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { openAsBlob, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CheckError, check, configure, kernelMemory } from "handoff-check";
import { createTemporaryDirectory, getSamplePaths, readFiles, repositoryRoot } from "../support/cases.mjs";

const honestFiles = readFiles(getSamplePaths("honest-handoff"));
const alteredFiles = readFiles(getSamplePaths("altered-message"));

function runScript(script) {
  const options = { cwd: repositoryRoot, encoding: "utf8", timeout: 60_000 };
  return execFileSync(process.execPath, ["--input-type=module", "--eval", script], options).trim();
}

test("File, Blob, ArrayBuffer and subarray inputs produce the same report", async () => {
  const expected = await check(honestFiles);
  assert.equal(expected.verdict, "verified");
  const converters = [
    ({ name, bytes }) => new File([bytes], name),
    ({ name, bytes }) => ({ name, bytes: new Blob([bytes]) }),
    ({ name, bytes }) => ({ name, bytes: Uint8Array.from(bytes).buffer }),
    ({ name, bytes }) => ({ name, bytes: Uint8Array.of(1, 2, ...bytes, 3).subarray(2, -1) }),
  ];
  for (const convertFile of converters) assert.deepEqual(await check(honestFiles.map(convertFile).reverse()), expected);
});

test("check does not modify or detach the caller's bytes", async () => {
  const copies = honestFiles.map(({ name, bytes }) => ({ name, bytes: new Uint8Array(bytes) }));
  await check(copies);
  for (const [index, { bytes }] of copies.entries()) assert.ok(honestFiles[index].bytes.equals(bytes));
});

test("a 200 MiB file is checked in under 100 MiB of linear memory", async () => {
  const report = await check([...honestFiles, { name: "film.bin", bytes: new Uint8Array(200 << 20).fill(7) }]);
  assert.equal(report.inputs.find(({ name }) => name === "film.bin").size, 200 << 20);
  assert.ok(kernelMemory() > 0 && kernelMemory() < 100 << 20, `${kernelMemory()} bytes`);
});

test("long arrays in the report are complete and ordered", async () => {
  const names = Array.from({ length: 1001 }, (_, index) => `notes/${String(index).padStart(4, "0")}.txt`);
  const report = await check([...honestFiles, ...names.map((name) => ({ name, bytes: Buffer.from(name) }))]);
  const reportedNames = report.inputs.map(({ name }) => name).filter((name) => name.startsWith("notes/"));
  assert.deepEqual(reportedNames, names);
});

test("concurrent checks resolve to their own reports", async () => {
  const reports = await Promise.all([honestFiles, alteredFiles, honestFiles].map((files) => check(files)));
  assert.deepEqual(
    reports.map(({ verdict }) => verdict),
    ["verified", "failed", "verified"],
  );
});

test("keys pins, and knownKeys only compares", async () => {
  const [firstKey, secondKey] = (await check(honestFiles)).keys.map(({ key }) => key);
  assert.equal((await check(honestFiles, { keys: [`Alice=${firstKey}`, secondKey] })).exit_code, 0);
  assert.equal((await check(honestFiles, { keys: [firstKey] })).exit_code, 1);
  const comparedReport = await check(honestFiles, { knownKeys: [`Alice=${firstKey}`] });
  assert.deepEqual([comparedReport.exit_code, comparedReport.keys[0].given_name], [0, "Alice"]);
  await assert.rejects(check(honestFiles, { keys: ["abc"] }), { code: "invalid_key" });
});

test("a refusal is a CheckError with a code and the refused files", async () => {
  const error = await check([...honestFiles, { name: "lost.zip", bytes: new Uint8Array() }]).catch(
    (refusal) => refusal,
  );
  assert.ok(error instanceof CheckError && error instanceof Error);
  assert.equal(error.code, "empty_file");
  assert.match(error.message, /lost\.zip/);
  assert.deepEqual(
    error.files.map(({ name }) => name),
    ["lost.zip"],
  );
  await assert.rejects(check([]), { code: "no_evidence" });
});

test("invalid arguments are rejected by name and do not affect the next check", async () => {
  const validFiles = Array.from({ length: 300 }, () => alteredFiles[0]);
  const invalidCalls = [
    [() => check(undefined), /array/],
    [() => check("pack.zip"), /array/],
    [() => check(honestFiles[0]), /array/],
    [() => check([...validFiles, "pack.zip"]), /files\[300\]/],
    [() => check([{ name: "a.zip", bytes: "text" }]), /files\[0\]/],
    [() => check(honestFiles, { keys: "abc" }), /keys/],
    [() => check(honestFiles, { pinnedKeys: [] }), /unknown option "pinnedKeys"/],
    [() => check(honestFiles, { toString: [] }), /unknown option "toString"/],
    [() => check(honestFiles, Object.create({ key: [] })), /unknown option "key"/],
    [() => check(honestFiles, null), /options must be an object, got Null/],
    [() => check(honestFiles, ["0".repeat(64)]), /options must be an object, got Array/],
    [() => check(honestFiles, new Map([["keys", []]])), /options must be an object, got Map/],
    [() => check(honestFiles, { signal: new AbortController() }), /"signal" must be an AbortSignal/],
    [() => check(honestFiles, { onProgress: true }), /"onProgress" must be a function/],
    [async () => configure({ wasmUrl: "verifier.wasm" }), /unknown option "wasmUrl"/],
    [async () => configure(null), /options must be an object/],
  ];
  for (const [callApi, message] of invalidCalls) {
    await assert.rejects(callApi, { code: "invalid_argument", message });
    assert.equal((await check(honestFiles)).inputs.length, honestFiles.length);
  }
});

test("aborting a signal cancels only its own check, whether new, queued or running", async () => {
  const expectedError = { name: "AbortError", code: "cancelled" };
  await assert.rejects(check(honestFiles, { signal: AbortSignal.abort() }), expectedError);

  const [runningController, queuedController] = [new AbortController(), new AbortController()];
  const runningCheck = check(honestFiles, {
    signal: runningController.signal,
    onProgress: () => runningController.abort(),
  });
  const queuedCheck = check(honestFiles, { signal: queuedController.signal });
  const uncancelledCheck = check(alteredFiles);
  queuedController.abort();
  await Promise.all([assert.rejects(runningCheck, expectedError), assert.rejects(queuedCheck, expectedError)]);
  assert.equal((await uncancelledCheck).verdict, "failed");
});

test("onProgress reports a stage and done within total", async () => {
  const progressEvents = [];
  await check(honestFiles, { onProgress: (progress) => progressEvents.push(progress) });
  assert.equal(progressEvents[0].stage, "reading");
  assert.ok(progressEvents.every(({ done, total }) => done >= 0 && done <= total));
});

test("the process stays alive during a check and exits afterwards", () => {
  const script = `
    import { check } from "handoff-check";
    import { loadSample } from "handoff-check/samples";
    loadSample("honest-handoff").then(({ files }) => check(files)).then(({ verdict }) => console.log(verdict));`;
  assert.equal(runScript(script), "verified");
});

test("every entry point can be imported without a DOM", () => {
  const script = `
    for (const entry of ["", "/element", "/result", "/samples"]) await import("handoff-check" + entry);
    console.log((await import("handoff-check")).kernelMemory());`;
  assert.equal(runScript(script), "0");
});

test("a missing wasm file is named in the error, and the next check retries", () => {
  const script = `
    import { check, configure } from "handoff-check";
    configure({ wasm: "missing.wasm" });
    const failure = await check([]).catch((error) => error);
    configure({ wasm: "verifier.wasm" });
    console.log(failure.code, /missing.wasm/.test(failure.message), await check([]).catch(({ code }) => code));`;
  assert.equal(runScript(script), "could_not_load true no_evidence");
});

test("kernel_version equals the package version", async () => {
  const { version } = JSON.parse(readFileSync(join(repositoryRoot, "package.json"), "utf8"));
  assert.equal((await check(honestFiles)).kernel_version, version);
});

test("a Blob whose file was changed is refused by name", async () => {
  const path = join(createTemporaryDirectory(), "pack.zip");
  writeFileSync(path, "before");
  const bytes = await openAsBlob(path);
  writeFileSync(path, "after the change");
  const error = await check([{ name: "pack.zip", bytes }]).catch((error) => error);
  assert.deepEqual([error.code, error.files.map(({ name }) => name)], ["read_failed", ["pack.zip"]]);
  assert.match(error.message, /^pack\.zip .* changed, moved or deleted/);
});

test("a missing worker script is named in the error, with a remedy", () => {
  const script = `
    import { check, configure } from "handoff-check";
    configure({ worker: "missing.js" });
    console.log(await check([]).catch(({ code, message }) => code + " " + message));`;
  assert.match(runScript(script), /^could_not_load The worker at \S+missing\.js did not start.*configure\(\)/s);
});
