// Chooses, from a step's drawings, those that suit the room, and keeps what has changed in sight.

/* global $, data, steps, state, markup, element, reveal */
/* exported showPictures, followChanges, noteScrolling */

const SMALLEST_SCALE = .88, USUAL_SCALE = 1.05, LARGEST_SCALE = 2.4; // at 1, values are 13 pixels tall
let isFollowing = true; // until the reader scrolls the picture
let ownScrollTop = 0;

/** A step's drawings are the map, a wide and a narrow picture, and perhaps those two unfolded. */
function drawingOf(drawings, which, isUnfolded = false) {
  const start = 3 * (["map", "wide", "narrow"].indexOf(which) + (isUnfolded && drawings.length > 9 ? 2 : 0));
  const [part, width, height] = drawings.slice(start);
  return {part, width, height};
}

/** The same for the whole run, so that the picture stays still from step to step. */
const extent = {width: 0, height: 0};

function widenExtent(drawings) {
  const {width, height} = drawingOf(drawings, "wide");
  extent.width = Math.max(extent.width, Math.min(width, data.sizes.beside));
  extent.height = Math.max(extent.height, height, drawingOf(drawings, "map").height * .8);
}

steps.forEach(step => step.drawings && widenExtent(step.drawings));

/** The first arrangement whose text is large enough. With room for two columns, more can scroll. */
function arrangement(room, drawings) {
  const {left, addresses, beside} = data.sizes, narrow = drawingOf(drawings, "narrow").width;
  const wide = Math.max(extent.width, drawingOf(drawings, "wide").width);
  const choices = [
    {which: "wide", left, right: wide, beyond: drawingOf(drawings, "map").width, least: USUAL_SCALE},
    {which: "wide", left, right: wide, beyond: 0, least: 1},
    {which: "wide", left: left - addresses, right: wide, beyond: 0, least: SMALLEST_SCALE},
    {which: "narrow", left, right: narrow, beyond: 0, least: 1},
    {which: "narrow", left: left - addresses, right: narrow, beyond: 0, least: 0},
  ].map(each => ({...each, across: room / (each.left + each.right + each.beyond)}));
  const chosen = choices.find(each => each.across >= each.least);
  const canScroll = chosen.which === "narrow" && room >= SMALLEST_SCALE * (left - addresses + beside);
  return canScroll ? {...choices[2], across: SMALLEST_SCALE} : chosen;
}

function showDrawing(svg, {part, height}, left, width, scale) {
  svg.innerHTML = markup(part);
  svg.setAttribute("viewBox", `${-left} 0 ${width} ${height}`);
  svg.style.width = `${Math.floor(width * scale)}px`;
}

function showLegend() {
  const used = data.legend.filter(([style]) => $("memory").querySelector(`.${style}`));
  $("legend").replaceChildren(...used.map(([, sample, words]) => {
    const entry = element("span", words);
    entry.insertAdjacentHTML("afterbegin", `<svg viewBox="0 0 30 18" aria-hidden="true">${sample}</svg>`);
    return entry;
  }));
}

function isInSight(node) {
  const outer = $("view").getBoundingClientRect(), inner = node.getBoundingClientRect();
  return outer.top <= inner.top && inner.bottom <= outer.bottom + 1 && inner.right > outer.left && inner.left < outer.right;
}

/** What has been written, the program's own variables first; or else the current frame. */
function worthSeeing() {
  const changed = Array.from($("memory").querySelectorAll(".corner"), corner => corner.parentElement);
  const own = changed.filter(node => node.matches(".element, .heading") || node.querySelector(".name:not(.small)"));
  return own.length ? own : changed.length ? changed : Array.from($("memory").querySelectorAll(".current-heading"));
}

function followChanges() {
  const view = $("view"), wanted = worthSeeing();
  if (!$("ending").hidden) view.scrollTop = 0;
  else if (wanted.length) [wanted.at(-1), wanted[0]].forEach(node => reveal(view, node, 24));
  isFollowing = true;
  ownScrollTop = view.scrollTop;
  $("follow").hidden = true;
}

/** Once the reader has scrolled, a step no longer does. A button then offers what is out of sight. */
function noteScrolling() {
  isFollowing &&= Math.abs($("view").scrollTop - ownScrollTop) < 2;
  const wanted = $("ending").hidden ? worthSeeing().filter(node => node.querySelector(".corner")) : [$("headline")];
  $("follow").hidden = isFollowing || !wanted.length || wanted.some(isInSight);
}

function showPictures(step) {
  const view = $("view"), scrollTop = view.scrollTop;
  noteScrolling();
  widenExtent(step.drawings);
  const {which, left, right, beyond, across} = arrangement(view.clientWidth - 2, step.drawings);
  const scale = Math.min(across, LARGEST_SCALE, Math.max(USUAL_SCALE, view.clientHeight / extent.height));
  const map = drawingOf(step.drawings, "map");
  $("ending").hidden = state.current < steps.length;
  $("memory").classList.toggle("without-addresses", left < data.sizes.left);
  $("pictures").classList.toggle("with-map-beside", beyond > 0);
  // A shorter picture must not take the reader's place away.
  $("pictures").style.minHeight = isFollowing ? "" : `${scrollTop + view.clientHeight}px`;
  showDrawing($("memory"), drawingOf(step.drawings, which, $("unfold").checked), left, left + right, scale);
  showDrawing($("map"), map, 0, map.width, scale);
  showLegend();
  view.scrollTop = scrollTop;
  if (isFollowing) followChanges();
  else noteScrolling();
}
