// The panels of text: the source, the streams, the calls and the kernel's work.

/* global $, data, steps, calls, state, element, hex, reveal */
/* exported showPanels */

const STREAM_SHOWN = 20000;
const streams = {output: Array.from(data.output), input: Array.from(data.input)}; // by code point
let shownSource = "", shownTree = null;

/** Of the things in LIST that can be chosen, the Tab key stops only at CURRENT. */
function makeTabStop(list, current) {
  const hadFocus = list.contains(document.activeElement);
  list.querySelectorAll('[tabindex="0"]').forEach(each => each.setAttribute("tabindex", "-1"));
  current.setAttribute("tabindex", "0");
  if (hadFocus) current.focus({preventScroll: true});
}

function makeChoosable(node, what, number) {
  node.classList.add("visited");
  node.dataset[what] = number;
  node.tabIndex = -1;
  node.setAttribute("role", "link");
}

/** The file, with the instructions of one function under their lines if there is a LISTING. */
function fillSource(file, listing) {
  const source = $("source"), {name, lines} = data.files[file];
  $("file").textContent = lines.length ? name : `${name} (not found)`;
  source.style.setProperty("--columns", lines.reduce((most, line) => Math.max(most, line.length), 0) + 8);
  source.replaceChildren();
  lines.forEach(line => source.appendChild(document.createElement("li")).append(element("span", line, "code")));
  for (const line of new Set(steps.filter(step => step.file === file).map(step => step.line)))
    if (line <= lines.length) makeChoosable(source.children[line - 1], "line", line);
  for (const [address, itsFile, line, text] of listing ?? []) {
    const row = element("span", `${hex(address)}  ${text}`, "instruction");
    row.dataset.address = address;
    if (itsFile === file) source.children[line - 1]?.append(row);
  }
}

function showSource(step) {
  const source = $("source"), before = steps[state.current - 2];
  const hadFocus = source.contains(document.activeElement);
  const [listing, eip] = step.instruction ?? [];
  if (shownSource !== `${step.file} ${listing}`) fillSource(step.file, data.listings[listing]);
  shownSource = `${step.file} ${listing}`;
  source.querySelector("[aria-current]")?.removeAttribute("aria-current");
  source.querySelector(".before")?.classList.remove("before");
  source.querySelector(".next")?.classList.remove("next");
  if (before?.file === step.file) source.children[before.line - 1]?.classList.add("before");
  const line = source.children[step.line - 1];
  if (!line) return;
  const instruction = line.querySelector(`[data-address="${eip}"]`);
  line.setAttribute("aria-current", "step");
  instruction?.classList.add("next");
  makeTabStop(source, line);
  if (hadFocus) line.focus({preventScroll: true});
  reveal(source, instruction ?? line, source.clientHeight / 4);
}

function tail(stream, end) {
  const start = Math.max(0, end - STREAM_SHOWN);
  return (start ? "…" : "") + stream.slice(start, end).join("");
}

function showStreams(step, isOver) {
  const end = isOver ? streams.output.length : step.written;
  $("written").textContent = tail(streams.output, end);
  $("held").textContent = end > step.written ? "" : step.held;
  $("held-note").hidden = !$("held").textContent;
  $("input-panel").hidden = !data.input;
  $("input").textContent = tail(streams.input, isOver ? streams.input.length : step.typed);
  for (const id of ["input", "output"]) $(id).scrollTop = $(id).scrollHeight;
}

function showTree(step) {
  const tree = $("tree"), scale = parseFloat(getComputedStyle($("output")).fontSize) / 13;
  const hadFocus = tree.contains(document.activeElement), {treeLine, tree: width} = data.sizes;
  const nodes = calls[step.call].tree, later = nodes.findIndex(call => call.first > state.current);
  const count = later < 0 ? nodes.length : later;
  if (shownTree !== nodes) tree.replaceChildren();
  shownTree = nodes;
  while (tree.children.length > count) tree.lastChild.remove();
  tree.insertAdjacentHTML("beforeend", nodes.slice(tree.children.length, count).map(call =>
    `<g data-call="${call.number}" role="link" tabindex="-1">${call.markup}</g>`).join(""));
  tree.querySelectorAll(".live").forEach(node => node.removeAttribute("class"));
  for (let number = step.call; number !== null; number = calls[number].parent)
    tree.children[calls[number].row].setAttribute("class", number === step.call ? "live running" : "live");
  tree.setAttribute("viewBox", `0 0 ${width} ${count * treeLine}`);
  tree.style.width = `${width * scale}px`;
  const running = tree.children[calls[step.call].row];
  makeTabStop(tree, running);
  if (hadFocus) running.focus({preventScroll: true});
  reveal($("tree-view"), running.querySelector(".area"), treeLine * scale);
}

/** Each address in a line can be chosen. */
function kernelLine(line) {
  const item = document.createElement("li");
  for (const [index, piece] of line.split(/(?<!frame )\b(0x[0-9a-f]{5,8})\b/).entries())
    item.append(index % 2 ? element("button", piece, "address") : piece);
  return item;
}

function showKernel(step, isOver) {
  const items = ([summary, ...lines], when) =>
    summary ? [element("li", when + summary, "remark"), ...lines.map(kernelLine)] : [];
  const all = [...items(step.kernel, ""), ...items(isOver ? data.ending.kernel : [], "After this step: ")];
  $("kernel").replaceChildren(...(all.length ? all : [element("li", "None.", "remark")]));
  $("kernel").scrollTop = 0;
}

function showPanels(step) {
  const isOver = state.current === steps.length && data.ending.kind !== "limit";
  showSource(step);
  showStreams(step, isOver);
  showTree(step);
  showKernel(step, isOver);
}
