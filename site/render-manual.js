// Turns ROOT's README.md and docs/*.md into web pages. Each file or folder that they link to also
// gets a page, so the manual needs no other site. Headings get the same anchors as on GitHub.
// Usage: node render-manual.js ROOT SITE/manual

import fs from "node:fs";
import { posix as path } from "node:path";
import Slugger from "github-slugger";
import MarkdownIt from "markdown-it";

const [root, output] = process.argv.slice(2);
const FRONT = "README.md";
const COPIED = /\.(svg|png|jpe?g|gif|webp|pdf)$/i;
const markdown = new MarkdownIt({ html: true });
const escape = markdown.utils.escapeHtml;

// A wide table scrolls by itself on a phone. A cell with much text keeps a readable width.
const { rules } = markdown.renderer;
rules.table_open = () => '<div class="table" tabindex="0"><table>';
rules.table_close = () => "</table></div>";
rules.td_open = (tokens, at, options, _, renderer) => {
  if (textOf(tokens[at + 1]).length > 40) tokens[at].attrSet("class", "long");
  return renderer.renderToken(tokens, at, options);
};
// A browser would end a line after the first hyphen of --check.
rules.code_inline = (tokens, at) => `<code${tokens[at].content.length <= 24 ? ' class="short"' : ""}>${escape(tokens[at].content)}</code>`;

// A file's name is its path from ROOT. The loop at the end also visits those that are added to this.
const wanted = new Set();

const isFolder = (name) => fs.statSync(path.join(root, name)).isDirectory();
const read = (name) => fs.readFileSync(path.join(root, name), "utf8").replace(/^\uFEFF/, "");
const textOf = (inline) => inline.children.filter(({ type }) => /^(text|code_inline)$/.test(type)).map(({ content }) => content).join("");

function filesIn(folder) {
  return fs.readdirSync(path.join(root, folder)).filter((each) => !/^(\.|__pycache__$|node_modules$)/.test(each))
    .sort().map((each) => path.join(folder, each));
}

/** Where NAME goes under OUTPUT. Many web servers hide a name that starts with a dot. */
function placeOf(name) {
  const visible = name.replace(/(^|\/)\./g, "$1dot-");
  if (name === FRONT) return "index.html";
  if (isFolder(name)) return `${visible}/index.html`;
  return COPIED.test(name) ? visible : `${visible.replace(/\.md$/, "")}.html`;
}

/** The address of NAME, as the page of FROM must write it. */
function linkTo(name, from) {
  wanted.add(name);
  return path.relative(path.dirname(placeOf(from)), placeOf(name)).split("/").map(encodeURIComponent).join("/");
}

/** The file that a link in the Markdown of FROM names, or null if it stays in the page or leaves the site. */
function fileAt(address, from) {
  if (/^([a-z][a-z\d+.-]*:|\/\/|#|$)/i.test(address)) return null;
  const file = decodeURIComponent(address.split("#")[0]);
  const name = path.join(file.startsWith("/") ? "." : path.dirname(from), file).replace(/\/$/, "");
  if (name.startsWith("..") || !fs.existsSync(path.join(root, name))) {
    console.error(`${from} links to ${address}, which is not a file of Cutaway.`);
    process.exit(1);
  }
  return name === "." ? FRONT : name;
}

/** Gives the page's title, its HTML, its sections, and the files that each section links to. */
function fromMarkdown(name) {
  const tokens = markdown.parse(read(name), {}), slugger = new Slugger();
  const sections = [];
  let title;
  for (const [at, token] of tokens.entries()) {
    if (token.type === "heading_open") {
      const text = textOf(tokens[at + 1]), id = slugger.slug(text);
      token.attrSet("id", id);
      title ??= text;
      if (token.tag === "h2") sections.push({ text, id, files: [] });
    }
    for (const child of token.children ?? []) {
      const attribute = { link_open: "href", image: "src" }[child.type];
      const address = attribute && child.attrGet(attribute), file = address && fileAt(address, name);
      if (!file) continue;
      child.attrSet(attribute, linkTo(file, name) + address.replace(/^[^#]*/, ""));
      sections.at(-1)?.files.push(file);
    }
  }
  return { title: title ?? name, sections, html: markdown.renderer.render(tokens, markdown.options, {}) };
}

function fromSource(name) {
  const item = (each) => `<li><a href="${linkTo(each, name)}">${escape(path.basename(each))}</a></li>`;
  const body = isFolder(name) ? `<ul>${filesIn(name).map(item).join("")}</ul>` : `<pre><code>${escape(read(name))}</code></pre>`;
  return { title: name, sections: [], html: `<h1>${escape(name)}</h1>\n${body}` };
}

/** In the order of the README's last section, which lists them. Any others follow. */
function chapters() {
  const all = filesIn("docs").filter((name) => name.endsWith(".md"));
  const listed = fromMarkdown(FRONT).sections.at(-1)?.files.filter((name) => all.includes(name)) ?? [];
  return [...new Set([FRONT, ...listed, ...all])].map((name) => ({ name, ...fromMarkdown(name) }));
}

function contents(current) {
  return CHAPTERS.map(({ name, title, sections }) => {
    const link = (more) => `<a href="${linkTo(name, current)}"${more}>${escape(title)}</a>`;
    if (name !== current) return `<li>${link("")}</li>`;
    const parts = sections.map(({ text, id }) => `<li><a href="#${id}">${escape(text)}</a></li>`);
    return `<li>${link(' aria-current="page"')}<ul>${parts.join("")}</ul></li>`;
  }).join("\n");
}

function page(name) {
  const { title, html } = name.endsWith(".md") ? fromMarkdown(name) : fromSource(name);
  const site = "../".repeat(placeOf(name).split("/").length);
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="${site}icon.svg">
<link rel="stylesheet" href="${site}manual.css">
<title>${name === FRONT ? "" : `${escape(title)} · `}Cutaway's manual</title>
<script type="module" blocking="render" src="${site}manual.js"></script>
</head>
<body>
<a class="skip" href="#_text">Skip to the text</a>
<header id="top">
  <a id="brand" href="${site}"><img src="${site}icon.svg" alt="" width="26" height="26"> Cutaway</a>
  <nav aria-label="Site">
    <a href="${site}#lessons">Lessons</a>
    <a href="${site}#editor">Editor</a>
    <a href="${linkTo(FRONT, name)}">Manual</a>
  </nav>
  <button id="theme" aria-pressed="false">Dark</button>
</header>
<div class="columns">
<nav class="contents" aria-label="Manual"><details open><summary>Contents</summary><ul>
${contents(name)}
</ul></details></nav>
<main id="_text">
${html}</main>
</div>
</body>
</html>
`;
}

const CHAPTERS = chapters();
wanted.add(FRONT);
for (const name of wanted) {
  const place = path.join(output, placeOf(name));
  fs.mkdirSync(path.dirname(place), { recursive: true });
  fs.writeFileSync(place, COPIED.test(name) ? fs.readFileSync(path.join(root, name)) : page(name));
}
