// Measures one check() in a new Node process: node bench/in-node.ts FILE…
import { check } from "handoff-check";
import { readFiles } from "../tests/support/cases.mjs";
import type { Measurement } from "./in-page.ts";

const files = readFiles(process.argv.slice(2));
const startTime = performance.now();
const { verdict } = await check(files);
console.log(JSON.stringify({ verdict, durationMs: performance.now() - startTime } satisfies Measurement));
