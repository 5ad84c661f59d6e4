// Shows the way from a chosen address to its frame, through the recorded page tables.

/* global $, data, steps, state, element, hex */
/* exported showWalk, chooseAddress */

const DIRECTORY = 1024, KERNEL_TABLES = 768; // the directory is recorded as one more table
const PAGE = 4096, TABLE_SPAN = 1024 * PAGE, PRESENT = 1, LARGE = 0x80, SWAPPED = 0x800;

/** What LOOK last found in a step's changes to the tables, up to the current step. */
function latest(look) {
  for (let index = state.current - 1; index >= 0; index--) {
    const found = steps[index].tables && look(steps[index].tables);
    if (found !== undefined) return found;
  }
  return 0;
}

function walkOf(address) {
  const outer = Math.floor(address / TABLE_SPAN), inner = Math.floor(address % TABLE_SPAN / PAGE);
  const {process} = steps[state.current - 1];
  const frameOf = entry => entry - entry % PAGE;
  const described = entry => `${hex(entry)}: ${data.flags[entry % PAGE]}`;
  const inDirectory = latest(tables => tables[DIRECTORY]?.[outer]);
  const rows = [
    [process ? `process ${process}` : "its parts", `directory index ${outer}, table index ${inner}, offset 0x${(address % PAGE).toString(16)}`],
    ["directory", `at ${hex(latest(tables => tables.directory))}; entry ${outer} is ${described(inDirectory)}`],
  ];
  if (!(inDirectory & PRESENT)) return [...rows, ["table", "none covers these 4 MB"]];
  if (inDirectory & LARGE) {
    const frame = inDirectory - inDirectory % TABLE_SPAN;
    return [...rows, ["4 MB frame", `at ${hex(frame)}; the byte is at ${hex(frame + address % TABLE_SPAN)}`]];
  }
  if (outer >= KERNEL_TABLES) return [...rows, ["table", "it is the kernel's own, and is not recorded"]];
  const entry = latest(tables => tables[outer]?.[inner]), frame = frameOf(entry);
  rows.push(["table", `at ${hex(frameOf(inDirectory))}; entry ${inner} is ${described(entry)}`]);
  if (entry & SWAPPED) return [...rows, ["frame", `none: the page is in slot ${frame / PAGE} of the swap disk`]];
  if (!(entry & PRESENT)) return [...rows, ["frame", "none can be reached: an access causes a page fault"]];
  const remark = frame === latest(tables => tables.zeros) ? " (the shared frame of zeros)" : "";
  return [...rows, ["frame", `at ${hex(frame)}${remark}; the byte is at ${hex(frame + address % PAGE)}`]];
}

function showWalk() {
  const typed = $("address").value.trim(), digits = /^(?:0x)?([0-9a-f]{1,8})$/i.exec(typed)?.[1];
  const address = digits ? parseInt(digits, 16) : -1;
  const hint = typed ? "An address has up to eight hexadecimal digits."
    : "Choose a cell or a region, or type an address, to see its way through the page tables.";
  $("walk").replaceChildren(...(digits ? walkOf(address) : [["", hint]])
    .flatMap(([name, words]) => [element("dt", name), element("dd", words)]));
  document.querySelectorAll("#memory .chosen").forEach(node => node.classList.remove("chosen"));
  Array.from($("memory").querySelectorAll(".slot, .element"))
    .findLast(node => Number(node.dataset.low) <= address && address < Number(node.dataset.high))
    ?.classList.add("chosen");
}

/** WORDS are those of the thing that was chosen, if they did not fit in the picture. */
function chooseAddress(address, words = "") {
  if (address !== null) $("address").value = hex(address);
  $("chosen").textContent = words;
  showWalk();
}
