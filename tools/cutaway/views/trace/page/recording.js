// Reads the page's data. The drawings come ready-made, with the program's text already escaped.
// In these scripts, that text is only ever given to textContent.

/* exported $, data, steps, calls, state, markup, element, hex, reveal */

/** @type {(id: string) => any} */
const $ = id => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const MOVED = -1;

/** A step stores only what is new in it, and the rest is carried over. */
const steps = [];
for (const [caption, file, line, call, drawings, news = {}] of data.steps) {
  const before = steps.at(-1) ?? {written: 0, typed: 0, held: ""};
  steps.push({
    caption, file, line, call, drawings, label: String(steps.length + 1), kernel: [],
    written: before.written, typed: before.typed, held: before.held + (news.heldMore ?? ""), ...news,
  });
}

/** Each thread has an activation tree of its own. */
const calls = [];
for (const nodes of data.trees) {
  const tree = [];
  for (const [number, parent, first, node, result, area] of nodes)
    tree.push(calls[number] = {number, parent, first, tree, row: tree.length, markup: area + node + result});
}

const state = {current: 0}; // it counts all steps from 1; a label leaves out the children's

function markup(number) {
  const part = data.parts[number];
  if (typeof part === "string") return part;
  if (part[0] !== MOVED) return part.map(markup).join("");
  return `<g transform="translate(${part[1]} ${part[2]})">${markup(part[3])}</g>`;
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), {textContent: text, className});
}

function hex(number) {
  return `0x${number.toString(16).padStart(8, "0")}`;
}

/** Scrolls VIEW, and nothing around it, no further than it takes to show TARGET. */
function reveal(view, target, margin) {
  const outer = view.getBoundingClientRect(), inner = target.getBoundingClientRect();
  const beyond = (low, high, start, end) => Math.min(Math.max(0, high - end), low - start);
  view.scrollTop += beyond(inner.top - margin, inner.bottom + margin, outer.top, outer.top + view.clientHeight);
  view.scrollLeft += beyond(inner.left - 2 * margin, inner.right, outer.left, outer.left + view.clientWidth);
}
