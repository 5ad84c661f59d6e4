// What the page may ask of the engine, and what it gets back.

export interface SourceFile {
  name: string;
  text: string;
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface RunRequest extends TerminalSize {
  /** Sources are compiled into one program. Headers and data files lie beside it, in /home. */
  files: SourceFile[];
  arguments: string[];
  /** All of standard input. With null, the program reads the terminal: see `type`. */
  input: string | null;
  check: boolean;
  /** One of `Site.heaps`. */
  heap: string;
  /** As `--replace` and `--frames`. With both null, the machine does not swap. */
  replace: string | null;
  frames: number | null;
  /** What a step is. "default" is an instruction for assembly, and a line otherwise. */
  trace: null | "line" | "instruction" | "default";
}

export type Stage = "loading" | "compiling" | "running";

export interface Diagnostic {
  file: string;
  line: number;
  /** It counts from 1, and is null if the tool gave none. */
  column: number | null;
  severity: "error" | "warning" | "note";
  message: string;
}

export interface Listeners {
  onStage?: (stage: Stage) => void;
  /** Bytes for a terminal, with "\r\n" between lines. The report is not among them. */
  onOutput?: (bytes: Uint8Array) => void;
  /** Called once before the program runs. `text` is all that the compiler said, with "\n". */
  onDiagnostics?: (diagnostics: Diagnostic[], text: string) => void;
}

/** The JSON of `cutaway run --json`, which docs/running.md describes. */
export interface Outcome {
  /** Such as "exit", "signal", "interrupted" or "compile-error". */
  outcome: string;
  exit_code: number;
  [field: string]: unknown;
}

export interface RunResult {
  outcome: Outcome;
  /** What the command would say on standard error, with colours and with "\n". It may be empty. */
  report: string;
  blamed: { file: string; line: number } | null;
  /** The page of `cutaway trace` without its drawings, which `drawStep` gives. */
  tracePage: string | null;
}

export type FailureKind =
  | "download" // a file of the site could not be fetched, and trying again may help
  | "unsupported" // the browser lacks something, such as WebAssembly
  | "language" // the site has no compiler for one of the files
  | "refused" // the request is wrong, as a file's name may be
  | "stopped" // `stop`, or a newer request, ended it before there was a result
  | "internal";

/** Its message is a whole sentence for the student. */
export class EngineError extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
    this.name = "EngineError";
  }
}

export type OnProgress = (loadedBytes: number, totalBytes: number) => void;

/** `new Engine(baseUrl, onProgress)` in engine.ts. A new run or lesson stops the one before. */
export interface EngineInterface {
  /** Fetches and starts all that `run` needs, so that the first run is quick. */
  prefetch(): Promise<void>;
  /** Runs a prebuilt lesson. */
  lesson(name: string, listeners: Listeners): Promise<RunResult>;
  /** A program that does not compile is a result too, whose outcome is "compile-error". */
  run(request: RunRequest, listeners: Listeners): Promise<RunResult>;
  /** Keys typed in the terminal. The engine echoes them. */
  type(bytes: Uint8Array): void;
  /** A running program ends with a result that says where it was; anything else is "stopped". */
  stop(): void;
  /** The JSON text of a step's drawings, in the latest trace. */
  drawStep(step: number): Promise<string>;
}
