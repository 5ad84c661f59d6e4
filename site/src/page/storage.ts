// Saved work, in the browser's localStorage. Each program has a key of its own, so that damage to
// one, or a second tab, cannot harm the others.

import { fromJson, type Program, toJson, Unreadable } from "./program";

// Several courses may have their sites on one host. The scripts are in the site's top folder.
const PREFIX = `cutaway ${new URL(".", import.meta.url).pathname} `;
const PROGRAMS = `${PREFIX}program `;

/** Something small that can be lost, such as the theme. Blocked storage throws at any use. */
export function recall(name: string): string | null {
  try {
    return localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

export function remember(name: string, value: string): void {
  try {
    localStorage.setItem(PREFIX + name, value);
  } catch {
    // Saving a program says so, where it matters.
  }
}

export function newId(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
}

export interface Entry {
  id: string;
  name: string;
}

export function savedPrograms(): Entry[] {
  let keys: string[] = [];
  try {
    keys = Object.keys(localStorage).filter((key) => key.startsWith(PROGRAMS));
  } catch {
    // Nothing can have been saved.
  }
  const entries = keys.map((key) => key.slice(PROGRAMS.length)).map((id) => {
    try {
      return { id, name: fromJson(storedText(id) ?? "").name };
    } catch (error) {
      return { id, name: `(a program that ${error instanceof Unreadable ? error.message : "cannot be read"})` };
    }
  });
  return entries.sort((one, other) => one.name.localeCompare(other.name) || one.id.localeCompare(other.id));
}

export function storedText(id: string): string | null {
  return recall(`program ${id}`);
}

/** A program that is open. It is not saved until it has been changed. */
export class Work {
  private known: string | null; // what the storage held when this tab last looked
  isSafe = true; // nothing that was typed exists only in this tab

  constructor(
    public id: string,
    readonly program: Program,
  ) {
    this.known = storedText(id);
  }

  get isSaved(): boolean {
    return this.known !== null;
  }

  /** Says whether it had to make a copy, because another tab has changed the same program. It
   * throws if the storage is full or blocked. */
  save(): boolean {
    this.isSafe = false;
    const isInConflict = ![this.known, null].includes(storedText(this.id));
    if (isInConflict) {
      this.id = newId();
      this.program.name += " (copy)";
    }
    const text = toJson(this.program);
    localStorage.setItem(PROGRAMS + this.id, text);
    this.known = text;
    this.isSafe = true;
    return isInConflict;
  }

  delete(): void {
    if (this.isSaved) localStorage.removeItem(PROGRAMS + this.id);
    this.isSafe = true;
  }
}
