// A student's program, and the form in which it is saved and shared.

import type { RunRequest, SourceFile } from "../engine/protocol";

export type StepKind = NonNullable<RunRequest["trace"]>;

export interface Program {
  name: string;
  files: SourceFile[];
  /** As typed, with quotes. */
  arguments: string;
  /** With null, the program reads the terminal. */
  input: string | null;
  check: boolean;
  heap: string;
  by: StepKind;
  /** One of POLICIES, or null for no swapping. */
  replace: string | null;
  frames: number | null;
}

/** Of saved work and of links. A later release must go on reading every earlier version. */
export const FORMAT = 1;
const POLICIES = ["fifo", "clock", "aging"];
const MOST_FRAMES = 1 << 20;
export const MOST_FILES = 64;
export const MOST_CHARACTERS = 1_000_000; // in a file that is opened

const FIRST_PROGRAM = `#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int *squares = malloc(4 * sizeof *squares);
    for (int i = 0; i < 4; i++)
        squares[i] = i * i;
    printf("The last square is %d.\\n", squares[3]);
    free(squares);
    return 0;
}
`;

export function programOf(name: string, files = [{ name: "main.c", text: FIRST_PROGRAM }]): Program {
  return {
    name, files: structuredClone(files), arguments: "", input: null, check: false, heap: "glibc", by: "default",
    replace: null, frames: null,
  };
}

/** The settings for swapping, from values that may be anything. */
export function swappingOf(policy: unknown, frames: unknown): Pick<Program, "replace" | "frames"> {
  const replace = POLICIES.find((each) => each === policy) ?? null;
  const isLimit = replace && typeof frames === "number" && frames >= 1;
  return { replace, frames: isLimit ? Math.min(Math.floor(frames), MOST_FRAMES) : null };
}

export function toJson(program: Program): string {
  return JSON.stringify({ version: FORMAT, ...program });
}

/** Its message ends a sentence that begins with what could not be read. */
export class Unreadable extends Error {}

function isFile(file: unknown): file is SourceFile {
  const { name, text } = (file ?? {}) as Record<string, unknown>;
  return typeof name === "string" && typeof text === "string";
}

/** The text may come from anyone, so every field is checked. */
export function fromJson(text: string): Program {
  let given: Record<string, unknown>;
  try {
    given = { ...(JSON.parse(text) as object) };
  } catch {
    throw new Unreadable("is damaged");
  }
  const { version, name, files, input, check, heap, by } = given;
  if (typeof version === "number" && version > FORMAT) throw new Unreadable("was made by a newer Cutaway");
  if (version !== FORMAT || !Array.isArray(files) || !files.length || files.length > MOST_FILES || !files.every(isFile))
    throw new Unreadable("is damaged");
  return {
    name: typeof name === "string" ? name : "program",
    files: files.map((file) => ({ name: file.name, text: file.text })),
    arguments: typeof given.arguments === "string" ? given.arguments : "",
    input: typeof input === "string" ? input : null,
    check: check === true,
    heap: typeof heap === "string" ? heap : "glibc",
    by: by === "line" || by === "instruction" ? by : "default",
    ...swappingOf(given.replace, given.frames),
  };
}

/** Splits at spaces, except within quotes. */
export function splitArguments(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function joinArguments(words: string[]): string {
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}
