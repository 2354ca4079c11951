// The options of `check`, and the validation of every options object in the public API.
import { CheckError } from "./error.ts";
import type { Progress } from "./protocol/messages.ts";
import { type FileInput, isFileContent, isFileInput } from "./shared/file-input.ts";
import { getTypeTag } from "./shared/type-tag.ts";

export interface CaseOptions {
  /** Reports only on the case with this id, and the packs linked to it. */
  case?: string | undefined;
  /** Reads all packs as one case, as Sanning's verifier does. It excludes `case`. */
  singleCase?: boolean | undefined;
}

/** The text or bytes of one file, with or without its name. */
export type FileOption = string | Uint8Array | ArrayBuffer | Blob | FileInput;

export interface CheckOptions extends CaseOptions {
  /** The complete list of expected keys, each `KEY` or `NAME=KEY`. Any other signer fails `signer_trusted`. */
  keys?: readonly string[] | undefined;
  /** A list, table or letter whose keys are added to `keys`. A string is the file's text, not its path. */
  keyFile?: FileOption | undefined;
  /** A saved JSON or HTML report, which the report's `baseline` compares with. A string is its text, not its path. */
  baseline?: FileOption | undefined;
  /** Leaves the content of messages and logs out of the result. */
  redact?: boolean | undefined;
  /** Downloads of the stamps' witnesses, each with its witness id in its name. */
  witness?: readonly FileInput[] | undefined;
  /** Keys to name and compare without pinning, in the same format. */
  knownKeys?: readonly string[] | undefined;
  /** Names for keys found in the files, each `NAME=HEX`. These keys do not count as expected. */
  keyNames?: readonly string[] | undefined;
  /** Cancels the check, which then rejects with the code `cancelled`. */
  signal?: AbortSignal | undefined;
  /** Called up to twenty times a second. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface OptionType {
  /** Completes the error message "The option … must be …". */
  description: string;
  isValid(value: unknown): boolean;
}

/** The type of every option in `Options`. */
export type OptionSchema<Options> = Record<keyof Options, OptionType>;

/** Returns an option type that accepts values with one of the type tags in `tags`. */
export function createOptionType(description: string, ...tags: string[]): OptionType {
  return { description, isValid: (value) => tags.includes(getTypeTag(value)) };
}

export const BOOLEAN_OPTION = createOptionType("a boolean", "Boolean");
export const STRING_OPTION = createOptionType("a string", "String");
export const FUNCTION_OPTION: OptionType = {
  description: "a function",
  isValid: (value) => typeof value === "function",
};
const FILE_LIST_OPTION: OptionType = {
  description: "an array of File or { name, bytes }",
  isValid: (value) => Array.isArray(value) && [...value].every(isFileInput),
};
const FILE_OPTION: OptionType = {
  description: "a string, a Uint8Array, an ArrayBuffer, a Blob or { name, bytes }",
  isValid: (value) => typeof value === "string" || isFileContent(value) || isFileInput(value),
};
const KEY_LIST_OPTION: OptionType = {
  description: "an array of strings, each KEY or NAME=KEY",
  isValid: (value) => Array.isArray(value) && [...value].every((key) => typeof key === "string"),
};

export const CASE_OPTION_SCHEMA: OptionSchema<CaseOptions> = { case: STRING_OPTION, singleCase: BOOLEAN_OPTION };

export const CHECK_OPTION_SCHEMA: OptionSchema<CheckOptions> = {
  ...CASE_OPTION_SCHEMA,
  keys: KEY_LIST_OPTION,
  keyFile: FILE_OPTION,
  baseline: FILE_OPTION,
  redact: BOOLEAN_OPTION,
  witness: FILE_LIST_OPTION,
  knownKeys: KEY_LIST_OPTION,
  keyNames: KEY_LIST_OPTION,
  signal: createOptionType("an AbortSignal", "AbortSignal"),
  onProgress: FUNCTION_OPTION,
};

/**
 * Throws `invalid_argument` unless `options` is an object whose every property is in `schema` and is either nullish or
 * of the declared type. Ignoring a misspelt option could drop the caller's pins and pass evidence that they reject.
 */
export function validateOptions<Options>(functionName: string, options: Options, schema: OptionSchema<Options>): void {
  const createError = (message: string) => new CheckError("invalid_argument", `${functionName}(): ${message}.`);
  const tag = getTypeTag(options);
  if (tag !== "Object") throw createError(`options must be an object, got ${tag}`);
  for (const name in options) {
    if (!Object.hasOwn(schema, name)) {
      throw createError(`unknown option "${name}". The options are ${Object.keys(schema).join(", ")}`);
    }
    const value = options[name];
    const { description, isValid } = schema[name];
    if (value !== undefined && value !== null && !isValid(value)) {
      throw createError(`the option "${name}" must be ${description}, got ${getTypeTag(value)}`);
    }
  }
}
