// Checks one case per line with Sanning's TypeScript verifier, and prints a summary for the differential test.
//   node reference.mjs REFERENCE_DIRECTORY CASES_FILE
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [referenceDirectory, casesPath] = process.argv.slice(2);
const { readCase } = await import(pathToFileURL(join(referenceDirectory, "ts/dist/index.js")));

function summarizeResult({ verdict, exceptions, packs, notes }) {
  const getKeyPrefix = (index) => packs[index].signingKey?.slice(0, 8) ?? "-";
  const formatFinding = ({ kind, packIndex, recordIndex, count, status, failedChecks = [], causes = [] }) => {
    const fields = Object.entries({ pack: getKeyPrefix(packIndex), record: recordIndex, count, status });
    const comparableCauses = new Set(causes.filter((cause) => status !== "failed" || cause !== "no_disclosure"));
    const formattedFields = fields.filter(([, value]) => value !== undefined).map((pair) => pair.join("="));
    return [kind, ...formattedFields, ...[...failedChecks].sort(), ...[...comparableCauses].sort()].join(" ");
  };
  return {
    verdict,
    finding_details: exceptions.map(formatFinding).sort(),
    grades: packs.map(({ grade }, index) => `${getKeyPrefix(index)} ${grade ?? "-"}`).sort(),
    notes: [...new Set(notes.map(({ kind }) => kind))].sort(),
  };
}

for (const line of readFileSync(casesPath, "utf8").split("\n").filter(Boolean)) {
  const packs = JSON.parse(line).map(({ ref, bundle, logs }) => {
    const content = new Map(Object.entries(logs).map(([id, bytes]) => [id, Uint8Array.from(bytes)]));
    return { ref, bundle, content };
  });
  console.log(JSON.stringify(await readCase(packs).then(summarizeResult, ({ message }) => ({ crashed: message }))));
}
