// offline.html embeds verifier.wasm, lab.wasm and worker.js in its script.
import { configure } from "handoff-check";
import labWasm from "handoff-check/lab.wasm";
import wasm from "handoff-check/verifier.wasm";
import worker from "handoff-check/worker.js";

configure({ wasm, labWasm, worker: URL.createObjectURL(new Blob([worker], { type: "text/javascript" })) });
