#!/usr/bin/env node
// The handoff-check-docs command.
import { readdir, readFile } from "node:fs/promises";
import { join, sep } from "node:path";
import { parseArgs } from "node:util";
import { checkElement, isHtmlPath, type Site } from "./embed/check-element.ts";
import { findElements } from "./embed/find-elements.ts";
import { getErrorMessage } from "./error.ts";

const USAGE = `Usage: handoff-check-docs [--base URL] [--skip-without-expect] DIRECTORY

Checks every <handoff-check> in the HTML files under DIRECTORY against its expect attribute.

  --base URL             The path or URL at which DIRECTORY is published, for resolving src. Default: /
  --skip-without-expect  Skip elements that have no expect, instead of counting them as not checked

Exit code: 0 if all match, 1 on a mismatch, 2 if an element could not be checked or none was.`;

/** Stands in for the site's origin when `--base` is only a path. No request is sent to it. */
const PLACEHOLDER_ORIGIN = "https://site.invalid/";

const EXIT_CODES = { success: 0, mismatch: 1, error: 2 };

async function checkSite(site: Site, shouldSkipWithoutExpect: boolean): Promise<number> {
  const counts = { matched: 0, mismatched: 0, "not checked": 0, skipped: 0 };
  const pagePaths = (await readdir(site.directory, { recursive: true })).filter(isHtmlPath);
  for (const pagePath of pagePaths.sort()) {
    const filePath = join(site.directory, pagePath);
    const pageUrl = new URL(pagePath.split(sep).map(encodeURIComponent).join("/"), site.url);
    for (const element of findElements(await readPage(filePath), pageUrl)) {
      if (shouldSkipWithoutExpect && !element.attributes.expect) {
        counts.skipped++;
        continue;
      }
      try {
        const mismatches = await checkElement(element, site);
        if (mismatches.length > 0) console.error(`${filePath}:${element.position}: mismatch: ${mismatches.join(" ")}`);
        counts[mismatches.length > 0 ? "mismatched" : "matched"]++;
      } catch (error) {
        console.error(`${filePath}:${element.position}: not checked: ${getErrorMessage(error)}.`);
        counts["not checked"]++;
      }
    }
  }
  const summary = Object.entries(counts).flatMap(([outcome, count]) => (count > 0 ? `${count} ${outcome}` : []));
  if (summary.length === 0) throw new Error(`no HTML file under ${site.directory} has a <handoff-check> element`);
  console.log(`Elements: ${summary.join(", ")}.`);
  if (counts.mismatched > 0) return EXIT_CODES.mismatch;
  return counts["not checked"] > 0 || counts.matched === 0 ? EXIT_CODES.error : EXIT_CODES.success;
}

/** Returns the text at `path`. Some generators name a directory `page.html`, which has no text of its own. */
function readPage(path: string): Promise<string> {
  return readFile(path, "utf8").catch((error) => (error.code === "EISDIR" ? "" : Promise.reject(error)));
}

async function runCommand(): Promise<number> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      base: { type: "string", default: "/" },
      "skip-without-expect": { type: "boolean", default: false },
      help: { type: "boolean", short: "h" },
    },
  });
  const [directory] = positionals;
  if (values.help || directory === undefined || positionals.length > 1) {
    console[values.help ? "log" : "error"](USAGE);
    return values.help ? EXIT_CODES.success : EXIT_CODES.error;
  }
  const url = URL.parse(values.base.replace(/\/?$/, "/"), PLACEHOLDER_ORIGIN);
  if (!url) throw new Error(`--base must be a path or a URL, got "${values.base}"`);
  return checkSite({ directory, url }, values["skip-without-expect"]);
}

process.exitCode = await runCommand().catch((error: unknown) => {
  console.error(`handoff-check-docs: ${getErrorMessage(error)}.`);
  return EXIT_CODES.error;
});
