// Shows one step. The drawings come ready-made, with the program's text already escaped; here,
// that text is only ever given to textContent.
"use strict";

const $ = id => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const output = Array.from(data.output); // by code point, as the recorder counts
const OUTPUT_SHOWN = 20000;
const PICTURE_HEIGHT = 710; // a picture that is folded to fit is no taller

let heldSoFar = "";
const steps = data.steps.map(([caption, file, line, call, written, keeps, adds, fitted, unfolded, map]) => {
  heldSoFar = (keeps ? heldSoFar : "") + adds;
  return {caption, file, line, call, written, held: heldSoFar, fitted, unfolded, map};
});
const calls = data.calls.map(([parent, first, end, label, node, result, area]) =>
  ({parent, first, end, label, markup: area + node + result}));

let current = 0; // steps are numbered from 1
let shownFile = null;

function markup(number) {
  const part = data.parts[number];
  return typeof part === "string" ? part : part.map(markup).join("");
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), {textContent: text});
}

// Scrolls VIEW, and nothing around it, no further than it takes to show TARGET.
function reveal(view, target, margin) {
  const outer = view.getBoundingClientRect(), inner = target.getBoundingClientRect();
  const beyond = (low, high, start, end) => Math.min(Math.max(0, high - end), low - start);
  view.scrollTop += beyond(inner.top - margin, inner.bottom + margin, outer.top, outer.top + view.clientHeight);
  view.scrollLeft += beyond(inner.left - 2 * margin, inner.right, outer.left, outer.left + view.clientWidth);
}

function showSource(step) {
  const source = $("source"), before = steps[current - 2];
  if (shownFile !== step.file) {
    shownFile = step.file;
    const {name, lines} = data.files[step.file];
    $("file").textContent = lines.length ? name : `${name} (not found)`;
    source.replaceChildren();
    source.style.setProperty("--columns", lines.reduce((most, line) => Math.max(most, line.length), 0) + 8);
    lines.forEach(line => source.append(element("li", line)));
    steps.filter(each => each.file === step.file)
      .forEach(each => source.children[each.line - 1]?.classList.add("visited"));
  }
  source.querySelector("[aria-current]")?.removeAttribute("aria-current");
  source.querySelector(".before")?.classList.remove("before");
  if (before?.file === step.file) source.children[before.line - 1]?.classList.add("before");
  const line = source.children[step.line - 1];
  if (line) {
    line.setAttribute("aria-current", "step");
    reveal(source, line, source.clientHeight / 4);
  }
}

function showOutput(step) {
  const isOver = current === steps.length && data.ending.kind !== "limit";
  const end = isOver ? output.length : step.written, start = Math.max(0, end - OUTPUT_SHOWN);
  $("written").textContent = (start ? "…" : "") + output.slice(start, end).join("");
  $("held").textContent = isOver && end > step.written ? "" : step.held;
  $("held-note").hidden = !$("held").textContent;
  $("output").scrollTop = $("output").scrollHeight;
}

function showTree(step) {
  const tree = $("tree"), scale = parseFloat(getComputedStyle($("output")).fontSize) / 13;
  let count = calls.findIndex(call => call.first > current);
  count = count < 0 ? calls.length : count;
  while (tree.children.length > count) tree.lastChild.remove();
  const have = tree.children.length;
  tree.insertAdjacentHTML("beforeend", calls.slice(have, count).map((call, index) =>
    `<g data-call="${have + index}">${call.markup}</g>`).join(""));
  tree.querySelectorAll(".live").forEach(node => node.removeAttribute("class"));
  for (let number = step.call; number !== null; number = calls[number].parent)
    tree.children[number].setAttribute("class", number === step.call ? "live running" : "live");
  tree.setAttribute("viewBox", `0 0 ${data.widths.tree} ${count * data.treeLine}`);
  tree.style.width = `${data.widths.tree * scale}px`;
  reveal($("tree-view"), tree.children[step.call].querySelector(".area"), data.treeLine * scale);
}

function showDrawing(svg, [part, height], width, scale) {
  svg.innerHTML = markup(part);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.style.width = `${width * scale}px`;
}

function showPictures(step) {
  const view = $("view"), {memory, map} = data.widths;
  const room = view.clientWidth - 10, isMapBeside = room / (memory + map) >= .74;
  const across = room / (isMapBeside ? memory + map : memory);
  const scale = Math.min(across, Math.max(.8, view.clientHeight / PICTURE_HEIGHT));
  $("ending").hidden = current < steps.length;
  showDrawing($("memory"), $("unfold").checked ? step.unfolded : step.fitted, memory, scale);
  showDrawing($("map"), step.map, map, scale);
  const frame = $("memory").querySelector(".current-outline");
  if (frame && $("ending").hidden) reveal(view, frame, 4);
  else view.scrollTop = 0;
}

function show(number) {
  current = Math.min(Math.max(number, 1), steps.length);
  const step = steps[current - 1];
  $("slider").value = current;
  $("position").textContent = `Step ${current} of ${steps.length}`;
  $("position").href = `#step=${current}`;
  $("caption").textContent = markup(step.caption);
  for (const id of ["first", "back"]) $(id).setAttribute("aria-disabled", current === 1);
  for (const id of ["next", "last"]) $(id).setAttribute("aria-disabled", current === steps.length);
  [showSource, showOutput, showTree, showPictures].forEach(each => each(step));
}

// Browsers refuse a flood of changes to the address, such as a held key would make.
let pendingAddress;
function go(number) {
  show(number);
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => history.replaceState(null, "", `#step=${current}`), 150);
}

function showLinkedStep() {
  clearTimeout(pendingAddress);
  show(Number(/^#(?:step=)?(\d+)$/.exec(location.hash)?.[1] ?? data.firstShown));
}

function goToNextVisit(line) {
  const isVisit = step => step.file === shownFile && step.line === line;
  const later = steps.findIndex((step, index) => index >= current && isVisit(step));
  go(1 + (later >= 0 ? later : steps.findIndex(isVisit)));
}

const moves = {first: () => 1, back: () => current - 1, next: () => current + 1, last: () => steps.length};
const keys = {Home: "first", ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next", End: "last"};
for (const [id, move] of Object.entries(moves)) $(id).onclick = () => go(move());
document.onkeydown = event => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(moves[keys[event.key]]());
};
$("slider").oninput = () => go(Number($("slider").value));
$("tree").onclick = event => {
  const node = event.target.closest("[data-call]");
  if (node) go(calls[node.dataset.call].first);
};
$("source").onclick = event => {
  if (event.target.matches(".visited") && getSelection().isCollapsed)
    goToNextVisit(1 + Array.from($("source").children).indexOf(event.target));
};
$("unfold").onchange = window.onresize = () => show(current);
window.onhashchange = showLinkedStep;

$("slider").max = steps.length;
$("unfold").checked = data.isUnfolded;
$("limit").hidden = data.ending.kind !== "limit";
$("ending").className = data.ending.kind;
$("headline").textContent = data.ending.headline;
$("paragraphs").append(...data.ending.paragraphs.map(text => element("p", text)));
$("report").textContent = data.ending.report;
$("details").hidden = !data.ending.report;
showLinkedStep();
