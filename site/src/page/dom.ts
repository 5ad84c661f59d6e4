// Small helpers for the document. Text is only ever given to textContent, never parsed as markup.

export function $<T extends HTMLElement = HTMLElement>(selector: string): T {
  const found = document.querySelector<T>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A paragraph of a lesson, which has code between backticks. */
export function prose(text: string): HTMLParagraphElement {
  const pieces = text.split("`").map((piece, index) => (index % 2 ? element("code", {}, piece) : piece));
  return element("p", {}, ...pieces);
}

/** Fills PRE with text that was meant for a terminal, and keeps its colours. */
export function showColoured(pre: HTMLElement, text: string): void {
  // eslint-disable-next-line no-control-regex
  const [first = "", ...rest] = text.replaceAll("\r\n", "\n").split(/\x1b\[([\d;]*)m/);
  pre.replaceChildren(first);
  for (let index = 0; index < rest.length; index += 2) {
    const className = rest[index]?.split(";").map((code) => `sgr-${code}`).join(" ");
    pre.append(element("span", { className }, rest[index + 1] ?? ""));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
