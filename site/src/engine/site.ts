// What `make site` says about the site, in site.json.

import type { SourceFile } from "./protocol";

export type Language = "c" | "cpp" | "nasm" | "gas" | "pascal";

export interface Lesson {
  number: number;
  name: string;
  title: string;
  chapter: string;
  // These five are prose, with code between backticks.
  idea: string;
  predict: string;
  outcome: string;
  exercise: string;
  answer: string;
  /** Answers to `predict` to choose from, also prose. There may be none. */
  choices: string[];
  /** The number of the right one, counted from 1; or 0. */
  right: number;
  gdb: { command: string; remark: string }[];
  intro: boolean;
  /** The signal that is meant to end it, such as "SIGSEGV". */
  ends: string | null;
  /** The `exit_code` of a run that goes as intended. */
  intendedStatus: number;
  language: Language;
  /** If the site can compile the lesson, only the files that it can compile. */
  files: SourceFile[];
  canCompile: boolean;
  /** False if the site was built without its compiler, as may happen to Pascal. */
  canRun: boolean;
}

export interface Example {
  name: string;
  files: SourceFile[];
  arguments: string[];
  input: string | null;
}

export interface Site {
  /** A hash of all the other files. */
  version: string;
  /** Cutaway's own version. */
  release: string;
  /** All but site.json and offline.js. `isLazy` marks those that the first screen does not need. */
  files: { path: string; size: number; isLazy: boolean }[];
  /** "glibc" is the first. */
  heaps: string[];
  lessons: Lesson[];
  examples: Example[];
}
