// Moves between steps: by buttons, keys, touch and the browser's history.

/* global $, data, steps, calls, state, markup, element */
/* global showPanels, showPictures, followChanges, noteScrolling, showWalk, chooseAddress */

const SHORTEST_SWIPE = 60; // pixels
// In the browser edition, the window around this page has the address bar and the theme, and draws
// each step when it is first shown.
const isOnDemand = !steps[0].drawings;

function fragmentOf(number) {
  return `#step=${steps[number - 1].label}`;
}

/** A label beyond the end means the last step. */
function showLabelled(label) {
  const index = steps.findIndex(step => step.label === String(label));
  show(index >= 0 ? index + 1 : parseFloat(label) < 1 ? 1 : steps.length);
}

function show(number) {
  const current = state.current = Math.min(Math.max(number, 1), steps.length), step = steps[current - 1];
  $("slider").value = current;
  $("position").textContent = `Step ${step.label} of ${parseInt(steps.at(-1).label)}`;
  if (!isOnDemand) $("position").href = fragmentOf(current);
  $("caption").textContent = markup(step.caption);
  $("chosen").textContent = "";
  for (const id of ["first", "back"]) $(id).setAttribute("aria-disabled", current === 1);
  for (const id of ["next", "last"]) $(id).setAttribute("aria-disabled", current === steps.length);
  showPanels(step);
  if (step.drawings) showPictures(step);
  showWalk();
  if (isOnDemand) parent.postMessage({step: current, label: step.label, needsDrawing: !step.drawings}, "*");
}

function takeDrawing(text) {
  const {step, drawings, first, parts} = JSON.parse(text);
  parts.forEach((part, index) => data.parts[first + index] = part);
  steps[step - 1].drawings = drawings;
  if (step === state.current) show(step);
}

window.onmessage = ({source, data: message}) => {
  if (!isOnDemand || source !== parent) return;
  if ("drawn" in message) takeDrawing(message.drawn);
  if ("isDark" in message) setDark(message.isDark);
  if ("label" in message) showLabelled(message.label);
};

// Browsers refuse a flood of changes to the address, such as a held key would make.
let pendingAddress = 0;
function go(number) {
  show(number);
  clearTimeout(pendingAddress);
  if (!isOnDemand) pendingAddress = setTimeout(() => history.replaceState(null, "", fragmentOf(state.current)), 150);
}

/** The browser's Back button then returns to the step FROM. */
function jump(number, from = state.current) {
  clearTimeout(pendingAddress);
  show(number);
  if (isOnDemand) return;
  history.replaceState(null, "", fragmentOf(from));
  if (state.current !== from) history.pushState(null, "", fragmentOf(state.current));
}

function showLinkedStep() {
  clearTimeout(pendingAddress);
  showLabelled(/^#(?:step=)?0*(\d+(?:\.\d+)?)$/.exec(location.hash)?.[1] ?? data.firstShown);
}

function nextVisit(line) {
  const {file} = steps[state.current - 1], isVisit = step => step.file === file && step.line === line;
  const later = steps.findIndex((step, index) => index >= state.current && isVisit(step));
  return 1 + (later >= 0 ? later : steps.findIndex(isVisit));
}

const moves = {
  first: () => jump(1), back: () => go(state.current - 1),
  next: () => go(state.current + 1), last: () => jump(steps.length),
};
const keys = {Home: "first", ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next", End: "last"};
for (const [id, move] of Object.entries(moves)) $(id).onclick = move;
document.onkeydown = event => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.target === $("address")) return;
  event.preventDefault();
  moves[keys[event.key]]();
};

let draggedFrom = 0;
$("slider").oninput = () => {
  draggedFrom ||= state.current;
  clearTimeout(pendingAddress);
  show(Number($("slider").value));
};
$("slider").onchange = () => {
  jump(Number($("slider").value), draggedFrom || state.current);
  draggedFrom = 0;
};

/** The things in LIST that match SELECTOR are chosen by a click, or by the arrow keys and Enter. */
function makeList(list, selector, choose) {
  list.onclick = event => {
    const item = event.target.closest(selector);
    if (item && getSelection()?.isCollapsed) choose(item);
  };
  list.onkeydown = event => {
    const items = Array.from(list.querySelectorAll(selector)), index = items.indexOf(event.target);
    if (index < 0 || !["ArrowUp", "ArrowDown", "Enter", " "].includes(event.key)) return;
    event.preventDefault();
    if (event.key.startsWith("Arrow")) items[index + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
    else choose(event.target);
  };
}

makeList($("tree"), "[data-call]", node => jump(calls[node.dataset.call].first));
makeList($("source"), "[data-line]", node => jump(nextVisit(Number(node.dataset.line))));

function chooseCell(event) {
  const node = event.target.closest("[data-low]");
  if (!node) return;
  const {low, high} = node.dataset, value = node.querySelector(".value")?.textContent ?? "";
  const isOnAddress = event.target.matches(".value") && /^0x[0-9a-f]{8}$/.test(value);
  chooseAddress(isOnAddress ? Number(value) : low === high ? null : Number(low),
    node.querySelector("title")?.textContent);
  if (event.type === "click" && node.matches(".container, .folded-heading")) $("unfold").click();
}

$("pictures").onclick = chooseCell;
$("pictures").addEventListener("focusin", chooseCell);
$("kernel").onclick = event => event.target.matches(".address") && chooseAddress(Number(event.target.textContent));
$("address").oninput = () => chooseAddress(null);
$("follow").onclick = followChanges;
$("view").onscroll = noteScrolling;

let touchedAt = null;
$("view").addEventListener("touchstart", event => {
  touchedAt = event.touches.length === 1 ? event.touches[0] : null;
}, {passive: true});
$("view").addEventListener("touchend", event => {
  if (!touchedAt || (visualViewport?.scale ?? 1) > 1 || $("view").scrollWidth > $("view").clientWidth) return;
  const {clientX, clientY} = event.changedTouches[0], across = clientX - touchedAt.clientX;
  if (Math.abs(across) > Math.max(SHORTEST_SWIPE, 2 * Math.abs(clientY - touchedAt.clientY)))
    moves[across < 0 ? "next" : "back"]();
});

function setDark(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  $("theme").setAttribute("aria-pressed", isDark);
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setDark(prefersDark.matches);
$("theme").onclick = () => setDark(!document.documentElement.classList.contains("dark"));
$("unfold").onchange = window.onresize = () => show(state.current);
window.onhashchange = showLinkedStep;

setDark(prefersDark.matches);
$("theme").hidden = isOnDemand;
$("slider").max = steps.length;
$("unfold").checked = data.isUnfolded;
$("limit").hidden = data.ending.kind !== "limit";
$("ending").className = data.ending.kind;
$("headline").textContent = data.ending.headline;
$("paragraphs").append(...data.ending.paragraphs.map(text => element("p", text)));
$("report").textContent = data.ending.report;
$("details").hidden = !data.ending.report;
showLinkedStep();
