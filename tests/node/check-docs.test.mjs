// The handoff-check-docs command, and the element's manifest.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { HandoffCheckElement } from "../../pkg/dist/element.js";
import { createTemporaryDirectory, repositoryRoot, SDK_PAIR_PATHS } from "../support/cases.mjs";

const MATCHING_ELEMENT = '<handoff-check sample="altered-message" expect="failed pair_failed"></handoff-check>';

function runCommand(...commandArguments) {
  const command = join(repositoryRoot, "pkg/dist/check-docs.js");
  return spawnSync(process.execPath, [command, ...commandArguments], { encoding: "utf8" });
}

/** Writes `pages`, by relative path, and two packs under `files/`. Returns the directory. */
function writeSite(pages) {
  const directory = createTemporaryDirectory();
  for (const [path, html] of Object.entries(pages)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), html);
  }
  for (const [index, path] of SDK_PAIR_PATHS.entries()) cpSync(path, join(directory, "files", `pack ${index}.zip`));
  return directory;
}

const checkPage = (html, ...options) => runCommand(...options, writeSite({ "index.html": html }));

test("every example in the manual matches its expect", () => {
  const directory = join(repositoryRoot, "www/dist/manual");
  const pages = globSync("*.html", { cwd: directory }).map((name) => readFileSync(join(directory, name), "utf8"));
  const elementCount = pages.join("").match(/<handoff-check /g).length;
  const { status, stdout, stderr } = runCommand(directory);
  assert.deepEqual([status, stdout, stderr], [0, `Elements: ${elementCount} matched.\n`, ""]);
});

test("a mismatch exits 1, with its position and the actual result", () => {
  const { status, stdout, stderr } = checkPage(
    `${MATCHING_ELEMENT}\n <handoff-check sample="altered-message" expect="verified"></handoff-check>`,
  );
  assert.deepEqual([status, stdout], [1, "Elements: 1 matched, 1 mismatched.\n"]);
  assert.match(stderr, /index\.html:2:2: mismatch: .*"verified".*The result is "failed pair_failed/);
});

test("pages are parsed as HTML", () => {
  const ignoredElement = '<handoff-check sample="none" expect="failed">';
  const { status, stdout } = checkPage(`
    <!-- ${ignoredElement} --><script>'${ignoredElement}'</script><textarea>${ignoredElement}</textarea>
    <code>&lt;handoff-check sample="none"></code>
    <HANDOFF-CHECK title="a > b" SAMPLE=altered-message expect='failed&#32;pair_failed'></HANDOFF-CHECK>
    <template>${MATCHING_ELEMENT}</template>`);
  assert.deepEqual([status, stdout], [0, "Elements: 2 matched.\n"]);
});

test("src is resolved against the page, its base element and --base", () => {
  const renderElement = (prefix) =>
    `<handoff-check src="${prefix}pack%200.zip ${prefix}pack%201.zip?v=2" expect="verified"></handoff-check>`;
  const directory = writeSite({
    "guide #1/relative.html": renderElement("../files/"),
    "absolute.html/index.html": renderElement("/docs/files/") + renderElement("https://example.org/docs/files/"),
    "base.htm": `<base href="/docs/files/">${renderElement("")}`,
  });
  const { status, stdout } = runCommand("--base", "https://example.org/docs", directory);
  assert.deepEqual([status, stdout], [0, "Elements: 4 matched.\n"]);
  assert.equal(runCommand(directory).stdout, "Elements: 1 matched, 3 not checked.\n");
});

for (const [attributes, expectedStatus, message] of [
  ['scenario="handoff" switches="alter" expect="verified"', 0, /^$/],
  ['scenario="handoff" switches="alter=on" expect="failed pair_failed"', 0, /^$/],
  ['scenario="handoff" switches="forge=on pin=on" expect="verified"', 1, /does not pass/],
  [`sample="honest-handoff" keys="A name=${"0".repeat(64)}" expect="verified passed=false signer_trusted"`, 0, /^$/],
  ['sample="add-the-archive" expect="verified ceiling=FULLY_REPLAYABLE"', 1, /got ceiling=STRUCTURALLY_VALID/],
  ['sample="honest-handoff" part="pair_failed" expect="verified"', 1, /has no pair_failed/],
  ['sample="honest-handoff" part="diagramme" expect="verified"', 1, /"diagramme" is not/],
  ['sample="honest-handoff" expcet="failed"', 2, /expect is missing.*The result is "verified/],
  ['sample="honest-handoff" view="tile" expect="verified"', 2, /view must be/],
  ['sample="honest-handoff" keys="12" expect="verified"', 2, /not checked/],
  ['sample="modest-handoff" expect="verified"', 2, /no sample "modest-handoff"/],
  ['scenario="handoff" switches="altar=on" expect="verified"', 2, /no switch "altar"/],
  ['src="missing.zip" expect="verified"', 2, /\/missing\.zip in src could not be read/],
  ['src="https://example.org/pack.zip" expect="verified"', 2, /outside the site/],
  ['src="index.html" expect="verified"', 2, /not checked/],
  ['src="files/pack%200.zip files/pack%201.zip index.html" expect="verified"', 2, /HTML page that is not part/],
  ['expect="verified"', 2, /no sample, scenario or src/],
]) {
  test(`${attributes} exits ${expectedStatus}`, () => {
    const { status, stderr } = checkPage(`${MATCHING_ELEMENT}<handoff-check ${attributes}></handoff-check>`);
    assert.equal(status, expectedStatus, stderr);
    assert.match(stderr, message);
  });
}

test("--skip-without-expect skips an element, but at least one must be checked", () => {
  const skippedElement = "<handoff-check></handoff-check>";
  const { status, stdout } = checkPage(MATCHING_ELEMENT + skippedElement, "--skip-without-expect");
  assert.deepEqual([status, stdout], [0, "Elements: 1 matched, 1 skipped.\n"]);
  assert.equal(checkPage(skippedElement, "--skip-without-expect").status, 2);
});

test("a site without elements, a missing directory and invalid arguments exit 2", () => {
  for (const [{ status, stderr }, message] of [
    [checkPage("<p>No example</p>"), /no HTML file under .* has a <handoff-check>/],
    [runCommand(join(createTemporaryDirectory(), "missing")), /no such file or directory/],
    [runCommand("--bsae", "/", "."), /--bsae/],
    [runCommand(), /^Usage:/],
  ]) {
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("the custom elements manifest is valid, and lists every attribute and CSS property", () => {
  const require = createRequire(import.meta.url);
  const manifest = require(join(repositoryRoot, require("../../package.json").customElements));
  const ajv = new Ajv({ strict: false });
  assert.ok(ajv.validate(require("custom-elements-manifest/schema.json"), manifest), ajv.errorsText());
  const [{ attributes, cssProperties }] = manifest.modules[0].declarations;
  const listNames = (items) => new Set(items.map(({ name }) => name));
  assert.deepEqual(listNames(attributes), new Set(HandoffCheckElement.observedAttributes));
  const stylesheets = globSync(join(repositoryRoot, "{pkg/src,src/view}/**/*.css"));
  const css = stylesheets.map((path) => readFileSync(path, "utf8")).join("");
  assert.deepEqual(listNames(cssProperties), new Set(css.match(/(?<=var\()--hc-[\w-]+/g)));
});
