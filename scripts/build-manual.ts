// Converts README.md and docs/*.md into the site's manual.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { Marked, type Tokens } from "marked";

const SOURCE_PATHS = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)];

function getOutputName(sourcePath: string): string {
  return sourcePath === "README.md" ? "index.html" : basename(sourcePath).replace(/\.md$/, ".html");
}

/** Returns the code itself for a heading that consists of one code span, and GitHub's slug for any other. */
function getAnchorId({ tokens, text }: Tokens.Heading): string {
  const [firstToken] = tokens;
  if (tokens.length === 1 && firstToken?.type === "codespan" && /^[\w-]+$/.test(firstToken.text))
    return firstToken.text;
  return text
    .toLowerCase()
    .replace(/<[^>]*>|[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

function renderMarkdown(sourcePath: string): string {
  /** Returns the site URL for `href`, or `undefined` if its target is a repository file outside the manual. */
  const resolveLink = (href: string) => {
    if (/^(\w+:|#)/.test(href)) return href;
    const [path = "", fragment] = href.split(/(?=#)/);
    const targetPath = posix.join(dirname(sourcePath), path);
    if (!existsSync(targetPath)) console.warn(`${sourcePath} links to ${href}, which does not exist.`);
    return SOURCE_PATHS.includes(targetPath) ? getOutputName(targetPath) + (fragment ?? "") : undefined;
  };
  const marked = new Marked({
    walkTokens(token) {
      if (token.type === "link" || token.type === "image") token.href = resolveLink(token.href) ?? "";
    },
    renderer: {
      heading(token) {
        return `<h${token.depth} id="${getAnchorId(token)}">${this.parser.parseInline(token.tokens)}</h${token.depth}>\n`;
      },
      link(token) {
        return token.href ? false : this.parser.parseInline(token.tokens);
      },
    },
  });
  return (
    marked
      .parse(readFileSync(sourcePath, "utf8"), { async: false })
      .replaceAll("<handoff-check ", '<handoff-check manual="./" ')
      // Horizontally scrollable elements must be focusable.
      .replace(/<(pre|table)>/g, '<$1 tabindex="0">')
  );
}

interface ManualOptions {
  /** The `<meta>` element with the Content-Security-Policy. */
  policyTag: string;
  css: string;
  version: string;
}

export function writeManual(outputDirectory: string, { policyTag, css, version }: ManualOptions): void {
  mkdirSync(outputDirectory, { recursive: true });
  writeFileSync(join(outputDirectory, "manual.css"), css);
  for (const sourcePath of SOURCE_PATHS) {
    const targetPath = join(outputDirectory, getOutputName(sourcePath));
    if (!sourcePath.endsWith(".md")) {
      copyFileSync(sourcePath, targetPath);
      continue;
    }
    const body = renderMarkdown(sourcePath);
    const title = body.match(/<h1[^>]*>(.*?)<\/h1>/)?.[1]?.replace(/<[^>]*>/g, "");
    writeFileSync(
      targetPath,
      `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="color-scheme" content="light dark" />
${policyTag}
<title>${title} · handoff-check manual</title>
<link rel="icon" href="data:," />
<link rel="stylesheet" href="manual.css" />
<script type="module" src="../pkg/element.js"></script>
</head>
<body>
<nav><a href="../">Check a hand-off</a> <a href="./">Manual</a></nav>
<main>
${body}</main>
<footer>handoff-check ${version}</footer>
</body>
</html>
`,
    );
  }
}
