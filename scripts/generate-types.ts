// Writes the committed TypeScript types from the JSON Schemas and, with `--bindings WASM_DIRECTORY`, from
// wasm-bindgen's declarations. With `--check`, it writes nothing and fails if a file is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile } from "json-schema-to-typescript";

const SCHEMA_OUTPUTS = {
  "pkg/report.schema.json": "pkg/src/report.ts",
  "pkg/lab.schema.json": "pkg/src/protocol/lab-types.ts",
};
const BINDING_OUTPUTS = {
  "verifier.d.ts": "pkg/src/protocol/wasm-exports.d.ts",
  "sanning.d.ts": "pkg/src/protocol/sanning-exports.d.ts",
  "lab.d.ts": "pkg/src/protocol/lab-exports.d.ts",
};

const { values: options } = parseArgs({ options: { check: { type: "boolean" }, bindings: { type: "string" } } });

function updateOutput(outputPath: string, source: string, makeTarget: string): void {
  const header = `// Generated from the Rust types by \`make ${makeTarget}\`. Do not edit.`;
  const expectedText = `${header}\n\n${source.trim()}\n`;
  if (!options.check) {
    writeFileSync(outputPath, expectedText);
  } else if (readFileSync(outputPath, "utf8") !== expectedText) {
    console.error(`${outputPath} is out of date. Run: make ${makeTarget}`);
    process.exitCode = 1;
  }
}

async function compileSchema(schemaPath: string): Promise<string> {
  const schema = JSON.parse(readFileSync(schemaPath, "utf8"));
  const source = await compile(schema, schema.title, {
    bannerComment: "",
    additionalProperties: false,
    unreachableDefinitions: true,
  });
  return source.replace(/( \*\n)? \* This interface was referenced by.*\n.*\n/g, "");
}

/** Omits the raw wasm exports, which vary by build profile, and `Symbol.dispose`, which needs a newer `lib`. */
function readDeclarations(declarationPath: string): string {
  const omittedLines = /^(\/\* \w+lint.*| +readonly (__.*|\w+: \(.*)| +\[Symbol\.dispose\].*)\n/gm;
  return readFileSync(declarationPath, "utf8").replace(omittedLines, "");
}

for (const [schemaPath, outputPath] of Object.entries(SCHEMA_OUTPUTS)) {
  updateOutput(outputPath, await compileSchema(schemaPath), "types");
}
if (options.bindings) {
  for (const [fileName, outputPath] of Object.entries(BINDING_OUTPUTS)) {
    updateOutput(outputPath, readDeclarations(join(options.bindings, fileName)), "binding-types");
  }
}
