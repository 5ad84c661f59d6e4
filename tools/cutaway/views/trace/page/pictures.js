// Chooses, from a step's drawings, those that suit the room, and keeps what has changed in sight.

/* global $, data, steps, state, markup, element, reveal */
/* exported showPictures, followChanges, noteScrolling */

const SMALLEST_SCALE = .88, USUAL_SCALE = 1.05, LARGEST_SCALE = 2.4; // at 1, values are 13 pixels tall
let isFollowing = true; // until the reader scrolls the picture
let ownScrollTop = 0;

function pictureOf(drawings, isUnfolded) {
  const [beside, below, stackHeight, dataHeight] = drawings.slice(isUnfolded && drawings.length > 6 ? 6 : 2);
  return {beside, below, stackHeight, dataHeight};
}

/** The same for the whole run, so that the picture stays still from step to step. */
const extent = {hasData: false, height: 0};

function widenExtent(drawings) {
  const {stackHeight, dataHeight} = pictureOf(drawings, false);
  extent.hasData ||= dataHeight > 0;
  extent.height = Math.max(extent.height, stackHeight, dataHeight, drawings[1] * .8);
}

steps.forEach(step => step.drawings && widenExtent(step.drawings));

/** The first arrangement whose text is large enough. */
function arrangement(room) {
  const {left, addresses, beside, below, map} = data.sizes, right = extent.hasData ? beside : below;
  const choices = [
    {left, right, beyond: map, least: USUAL_SCALE},
    {left, right, beyond: 0, least: 1},
    {left: left - addresses, right, beyond: 0, least: SMALLEST_SCALE},
    {left, right: below, beyond: 0, least: 1},
    {left: left - addresses, right: below, beyond: 0, least: 0},
  ].map(each => ({...each, across: room / (each.left + each.right + each.beyond)}));
  return choices.find(each => each.across >= each.least);
}

function showDrawing(svg, part, left, width, height, scale) {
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
  return outer.top <= inner.top && inner.bottom <= outer.bottom + 1;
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
  const {left, right, beyond, across} = arrangement(view.clientWidth - 2);
  const picture = pictureOf(step.drawings, $("unfold").checked), isBeside = right === data.sizes.beside;
  const scale = Math.min(across, LARGEST_SCALE, Math.max(USUAL_SCALE, view.clientHeight / extent.height));
  const height = isBeside ? Math.max(picture.stackHeight, picture.dataHeight) : picture.stackHeight + picture.dataHeight;
  $("ending").hidden = state.current < steps.length;
  $("memory").classList.toggle("without-addresses", left < data.sizes.left);
  $("pictures").classList.toggle("with-map-beside", beyond > 0);
  // A shorter picture must not take the reader's place away.
  $("pictures").style.minHeight = isFollowing ? "" : `${scrollTop + view.clientHeight}px`;
  showDrawing($("memory"), isBeside ? picture.beside : picture.below, left, left + right, height, scale);
  showDrawing($("map"), step.drawings[0], 0, data.sizes.map, step.drawings[1], scale);
  showLegend();
  view.scrollTop = scrollTop;
  if (isFollowing) followChanges();
  else noteScrolling();
}
