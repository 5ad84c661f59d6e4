// Clicks through a page, and returns what is on the screen at each step. Arrows are judged by
// where the browser has put them.
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
const words = (selector, within = document) => within.querySelector(selector)?.textContent ?? "";
const span = node => ({low: Number(node.dataset.low), high: Number(node.dataset.high)});
const holds = (node, address) => span(node).low <= address && address < span(node).high;

function touches(mark, nodes, address) {
  const a = mark.getBoundingClientRect(), middle = (a.top + a.bottom) / 2;
  return nodes.filter(node => holds(node, address)).some(node => {
    const b = node.getBoundingClientRect();
    if (node.matches(".element"))
      return b.left < a.left && a.right < b.right && a.top < b.bottom && b.bottom < a.bottom;
    return b.top < middle && middle < b.bottom && a.left < b.right + 8 && b.left - 8 < a.right;
  });
}

function faults() {
  const found = [], drawn = all("#memory [data-low]");
  for (const arrow of all("#memory .arrow")) {
    const {source, target} = arrow.dataset;
    if (!touches(arrow.querySelector(".tip"), drawn, target)) found.push(`misses ${target}`);
    if (source === "0") continue; // a variable in a register
    if (!touches(arrow.querySelector("circle, .cross"), drawn, source)) found.push(`leaves ${source}`);
    const shown = drawn.find(node => node.matches(".slot") && node.dataset.low === source);
    if (shown && !shown.matches(".container") && Number(words(".value", shown)) !== Number(target)) found.push(`${source} differs`);
  }
  for (const outline of all("#memory .outline")) {
    const card = outline.getBoundingClientRect();
    for (const text of all("text:not(.address)", outline.parentNode)) {
      const box = text.getBoundingClientRect();
      if (box.left < card.left || box.right > card.right) found.push(`spills: ${text.textContent}`);
    }
  }
  return found.length ? [words("#position"), ...found] : null;
}

const cell = node => ({
  ...span(node), name: words(".name", node), note: words(".note", node),
  value: words(".value", node) || all(".more", node).map(line => line.textContent).join(""),
  register: words(".register-name", node), marks: Array.from(node.classList),
  changed: node.querySelector(".corner") !== null,
});

const steps = [];
do {
  steps.push({
    number: steps.length + 1, label: words("#position").split(" ")[1], caption: words("#caption"),
    titles: all("#memory .section").map(node => node.textContent), file: words("#file"),
    source: words("#source [aria-current] .code"), instruction: words("#source .next"),
    kernel: all("#kernel li").map(node => node.textContent), input: words("#input"),
    written: words("#written"), held: words("#held"),
    slots: all("#memory .slot").map(cell), elements: all("#memory .element").map(cell),
    cards: all("#memory .heading").map(node => ({
      ...span(node), title: all(".caption", node).map(line => line.textContent).join(""),
      detail: words(".detail", node), changed: node.querySelector(".corner") !== null,
      kind: node.classList[1].replace("-heading", ""),
    })),
    arrows: all("#memory .arrow").map(node => ({
      kind: node.classList[1].replace("-arrow", ""),
      source: Number(node.dataset.source), target: Number(node.dataset.target),
    })),
    bands: all("#map .band").map(node => ({
      ...span(node), name: words("text", node), words: all("text", node).map(text => text.textContent),
    })),
    calls: all("#tree .label").length, live: all("#tree .live .label").map(node => node.textContent),
    ending: document.getElementById("ending").hidden ? null : words("#ending"),
    height: document.getElementById("memory").viewBox.baseVal.height, faults: faults(),
  });
  document.getElementById("next").click();
} while (Number(document.getElementById("slider").value) > steps.length);
return steps;
