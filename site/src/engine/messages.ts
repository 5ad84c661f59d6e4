// What passes between the engine and its worker.

import type { Diagnostic, FailureKind, RunRequest, RunResult, Stage } from "./protocol";

export const INTERNAL_FAILURE =
  "Cutaway itself has failed. Try again; the browser's console has the details.";

export type Task =
  | { kind: "prefetch" }
  | { kind: "plain-lesson"; name: string } // without Python. It gives null if that is needed
  | { kind: "lesson"; name: string }
  | { kind: "run"; request: RunRequest }
  | { kind: "draw"; step: number };

export type ToWorker =
  | { kind: "task"; id: number; task: Task }
  | { kind: "keys"; id: number; bytes: Uint8Array }
  | { kind: "stop"; id: number };

/** News of one task. */
export type News =
  | { kind: "stage"; stage: Stage }
  | { kind: "output"; bytes: Uint8Array }
  | { kind: "diagnostics"; diagnostics: Diagnostic[]; text: string }
  | { kind: "done"; value: RunResult | string | null | undefined }
  | { kind: "failed"; failure: FailureKind; message: string };

export type FromWorker =
  | (News & { id: number })
  | { kind: "progress"; loaded: number; total: number };
