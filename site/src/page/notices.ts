// Messages at the top of the page. There is at most one on each subject.

import { $, element } from "./dom";

export type Subject = "download" | "storage" | "link" | "browser" | "file" | "work";

export function withdraw(subject: Subject): void {
  document.getElementById(`notice-${subject}`)?.remove();
}

/** REMEDY names a button, and what it does. */
export function notify(subject: Subject, message: string, remedy?: [string, () => void]): void {
  if (document.querySelector(`#notice-${subject} span`)?.textContent === message) return;
  withdraw(subject);
  const buttons = remedy ? [element("button", { onclick: remedy[1] }, remedy[0])] : [];
  buttons.push(element("button", { onclick: () => withdraw(subject) }, "Close"));
  $("#notices").append(element("p", { id: `notice-${subject}` }, element("span", {}, message), ...buttons));
}
