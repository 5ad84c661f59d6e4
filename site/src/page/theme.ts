// Light or dark: as the system has it, until the button is pressed.

import { $ } from "./dom";
import { recall, remember } from "./storage";

const listeners: (() => void)[] = [];

export function isDark(): boolean {
  return document.documentElement.classList.contains("dark");
}

export function onThemeChange(listener: () => void): void {
  listeners.push(listener);
}

function setDark(wanted: boolean): void {
  document.documentElement.classList.toggle("dark", wanted);
  $("#theme").setAttribute("aria-pressed", String(wanted));
  listeners.forEach((listener) => listener());
}

export function startTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => setDark((recall("theme") ?? (system.matches ? "dark" : "")) === "dark");
  system.onchange = follow;
  $("#theme").onclick = () => {
    setDark(!isDark());
    remember("theme", isDark() ? "dark" : "light");
  };
  follow();
}
