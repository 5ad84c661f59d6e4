// What passes between the engine and its worker.

import type {
  Diagnostic, FailureKind, RunRequest, RunResult, Stage, TerminalSize,
} from "./protocol";

export type Task =
  | { kind: "prefetch" }
  | { kind: "lesson"; name: string; size?: TerminalSize }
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
  | { kind: "done"; value: RunResult | string | undefined }
  | { kind: "failed"; failure: FailureKind; message: string };

export type FromWorker =
  | (News & { id: number })
  | { kind: "progress"; loaded: number; total: number };
