// The program's terminal.

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";

import { onThemeChange } from "./theme";

export function openTerminal(parent: HTMLElement, onKeys: (bytes: Uint8Array) => void): Terminal {
  const style = getComputedStyle(parent);
  const terminal = new Terminal({ fontFamily: style.fontFamily, fontSize: 14, scrollback: 5000, minimumContrastRatio: 4.5 });
  const fit = new FitAddon();
  const paint = () => {
    const { backgroundColor: background, color: foreground } = style;
    terminal.options.theme = { background, foreground, cursor: foreground, selectionBackground: "#3b82f655" };
  };
  terminal.loadAddon(fit);
  terminal.open(parent);
  // Tab leaves the terminal, and Ctrl-C copies while something is selected.
  terminal.attachCustomKeyEventHandler(
    (event) => event.key !== "Tab" && !(event.ctrlKey && (event.key === "v" || (event.key === "c" && terminal.hasSelection()))),
  );
  terminal.onData((keys) => onKeys(new TextEncoder().encode(keys)));
  new ResizeObserver(() => parent.clientWidth && fit.fit()).observe(parent);
  onThemeChange(paint);
  paint();
  fit.fit();
  return terminal;
}
