import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "handoff-check";
import { readFiles, SDK_PAIR_PATHS } from "../support/cases.mjs";
import { OTHER_STAMP_BYTES, STAMP_BYTES, STAMP_TRACE_PATHS, WITNESS_ID } from "../support/witness.mjs";

const pairFiles = readFiles(SDK_PAIR_PATHS);

test("keyFile adds its keys to keys, in every form of content", async () => {
  const [firstKey, secondKey] = (await check(pairFiles)).keys.map(({ key }) => key);
  const text = `Name;Key\nMüller;${Buffer.from(secondKey, "hex").toString("base64")}\n`;
  const bytes = new TextEncoder().encode(text);
  const forms = [text, bytes, bytes.buffer, new Blob([text]), new File([text], "keys.csv"), { name: "keys", bytes }];
  for (const keyFile of forms) {
    const report = await check(pairFiles, { keys: [`0x${firstKey}`], keyFile });
    assert.deepEqual([report.passed, report.pinned_keys], [true, [firstKey, `Müller=${secondKey}`]]);
  }
});

test("a keyFile without a key is refused, and a value of the wrong type is an invalid argument", async () => {
  for (const keyFile of ["", "keys.txt", new Uint8Array()]) {
    await assert.rejects(check(pairFiles, { keyFile }), { code: "invalid_key", message: /keyFile has no Ed25519/ });
  }
  for (const options of [{ keyFile: ["a"] }, { keyFile: 0 }, { witness: [STAMP_BYTES] }, { witness: "stamp.json" }]) {
    await assert.rejects(check(pairFiles, options), { code: "invalid_argument" });
  }
});

test("witness files determine the status and the exit code", async () => {
  for (const [bytes, expectedResult] of [
    [STAMP_BYTES, ["confirmed", 0]],
    [new Blob([OTHER_STAMP_BYTES]), ["differs", 1]],
    [Buffer.from("Not Found"), ["not_checked", 3]],
  ]) {
    const report = await check(readFiles(STAMP_TRACE_PATHS), { witness: [{ name: WITNESS_ID, bytes }] });
    assert.deepEqual([report.witnesses[0].status, report.exit_code], expectedResult);
  }
});
