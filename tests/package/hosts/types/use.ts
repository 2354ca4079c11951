// Type-checked against the packed declarations.
import { CheckError, check, type Level, type Report } from "handoff-check";
import "handoff-check/element";
import { ResultView } from "handoff-check/result";
import { loadSample } from "handoff-check/samples";

const { files } = await loadSample("honest-handoff");
const report: Report = await check(files, { keys: [], onProgress: ({ done, total }) => done / total });
export const ceiling: Level | null = report.ceiling;
export const isNoEvidenceError = (error: unknown) => error instanceof CheckError && error.code === "no_evidence";
export const displayedReport: Report | undefined = await new ResultView(document.body).show(files);
document.querySelector("handoff-check")?.addEventListener("handoff-report", ({ detail }) => detail.findings[0]?.code);

// @ts-expect-error Verdict is a union of string literals.
export const hasInvalidVerdict = report.verdict === "fine";
// @ts-expect-error A path is not a file.
await check(["pack.zip"]);
