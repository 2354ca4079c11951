import type { Code, RefusedFile } from "./report.ts";

const PACKAGE_ERROR_CODES = ["cancelled", "could_not_load", "could_not_run", "invalid_argument"] as const;

/** A refusal code from the catalogue, or one of the package's own error codes. */
export type ErrorCode = Code | (typeof PACKAGE_ERROR_CODES)[number];

/** The error of a check that produced no report. */
export class CheckError extends Error {
  override name: string;
  readonly code: ErrorCode;
  /** The input files that must be removed or replaced. */
  readonly files: readonly RefusedFile[];

  constructor(code: ErrorCode, message: string, details: { files?: RefusedFile[]; cause?: unknown } = {}) {
    super(message, details);
    this.name = code === "cancelled" ? "AbortError" : "CheckError";
    this.code = code;
    this.files = details.files ?? [];
  }
}

/** Returns whether `error` is the verifier's refusal of its input. */
export function isRefusal(error: CheckError): boolean {
  return !PACKAGE_ERROR_CODES.some((code) => code === error.code);
}

export function createCancelledError(cause?: unknown): CheckError {
  return new CheckError("cancelled", "The check was cancelled.", { cause });
}

/** Returns the message of `error` without trailing periods or whitespace, for embedding in another message. */
export function getErrorMessage(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/[.\s]+$/, "");
}

/** Returns whether `error` is a browser's rejection of a string under Trusted Types, which has no type of its own. */
export function isTrustedTypesError(error: unknown): boolean {
  return /Trusted(HTML|Script)|Sink type mismatch/.test(getErrorMessage(error));
}

/** Returns `error` if it is a `CheckError`, and otherwise wraps it with its cause and a remedy. */
export function toCheckError(error: unknown): CheckError {
  if (error instanceof CheckError) return error;
  if (isTrustedTypesError(error)) {
    const message =
      "This page enforces Trusted Types, which blocked the verifier. Its Content-Security-Policy must allow trusted-types handoff-check.";
    return new CheckError("could_not_load", message, { cause: error });
  }
  const remedy = "Check again. If that fails, use the handoff-check command.";
  const message = `An unexpected error stopped the check: ${getErrorMessage(error)}. ${remedy}`;
  return new CheckError("could_not_run", message, { cause: error });
}
