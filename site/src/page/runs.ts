// Runs the program that is open, and shows what the compiler, the program and Cutaway say.

import type { Terminal } from "@xterm/xterm";

import { type Diagnostic, EngineError, type EngineInterface, type RunResult, type Stage } from "../engine/protocol";
import { $, element, messageOf, showColoured } from "./dom";
import type { Editor } from "./editor";
import { type Program, splitArguments } from "./program";
import { Steps } from "./steps";
import { openTerminal } from "./terminal";

const STAGES: Record<Stage, string> = { loading: "Loading the compiler…", compiling: "Compiling…", running: "Running…" };

function verdict({ outcome: { outcome, exit_code } }: RunResult): string {
  if (outcome === "exit") return `The program exited with status ${exit_code}.`;
  if (outcome === "compile-error") return "The program did not compile.";
  if (outcome === "signal") return "The program crashed.";
  return outcome === "interrupted" ? "The program was stopped." : "The program did not finish.";
}

export class Runs {
  readonly steps: Steps;
  private readonly terminal: Terminal;
  private count = 0; // a run that is no longer the latest shows nothing

  /** SHOW_LINE opens a file of the program at a line. */
  constructor(
    private readonly engine: EngineInterface,
    private readonly editor: Editor,
    private readonly showLine: (file: string, line: number, column: number | null) => void,
  ) {
    this.steps = new Steps(engine);
    this.terminal = openTerminal($("#terminal"), (keys) => engine.type(keys));
    $("#stop").onclick = () => engine.stop();
  }

  clear(): void {
    if (!$<HTMLButtonElement>("#stop").disabled) this.engine.stop();
    this.count++;
    this.steps.close();
    this.terminal.reset();
    $("#diagnostics").replaceChildren();
    $("#report").hidden = $("#compiler").hidden = true;
    this.setStatus("Press Run.", false);
  }

  /** With a STEP, it records the run and opens the steps there. */
  async run(program: Program, step: string | null): Promise<void> {
    this.clear();
    const number = this.count;
    const ifLatest = <Given extends unknown[]>(show: (...given: Given) => void) =>
      (...given: Given) => void (number === this.count && show(...given));
    this.showDiagnostics(program, [], "");
    program.files.forEach((file) => this.editor.markBlamed(file, null));
    this.setStatus(STAGES.loading, true);
    try {
      const result = await this.engine.run({
        files: structuredClone(program.files), arguments: splitArguments(program.arguments), input: program.input,
        check: program.check, heap: program.heap, trace: step === null ? null : program.by,
        replace: program.replace, frames: program.frames, columns: this.terminal.cols, rows: this.terminal.rows,
      }, {
        onStage: ifLatest((stage: Stage) => this.showStage(stage, program)),
        onOutput: ifLatest((bytes: Uint8Array) => this.terminal.write(bytes)),
        onDiagnostics: ifLatest((found: Diagnostic[], text: string) => this.showDiagnostics(program, found, text)),
      });
      ifLatest(() => this.showResult(program, result, step))();
    } catch (error) {
      const wasStopped = error instanceof EngineError && error.kind === "stopped";
      ifLatest(() => this.setStatus(wasStopped ? "It was stopped." : messageOf(error), false, !wasStopped))();
    }
  }

  private setStatus(words: string, isRunning: boolean, isBad = false): void {
    const hadFocus = document.activeElement === $("#stop");
    $("#status").textContent = words;
    $("#status").classList.toggle("bad", isBad);
    $<HTMLButtonElement>("#stop").disabled = !isRunning;
    if (hadFocus && !isRunning) $("#run").focus();
  }

  private showStage(stage: Stage, program: Program): void {
    this.setStatus(STAGES[stage], true);
    // Someone who has gone back to the source is not interrupted.
    const isAtButton = document.activeElement?.matches("#run, #trace");
    if (stage === "running" && program.input === null && isAtButton) this.terminal.focus();
  }

  private showDiagnostics(program: Program, diagnostics: Diagnostic[], text: string): void {
    for (const file of program.files) this.editor.markDiagnostics(file, diagnostics.filter((each) => each.file === file.name));
    $("#diagnostics").replaceChildren(...diagnostics.map(({ file, line, column, severity, message }) => {
      const onclick = () => (this.showLine(file, line, column), this.editor.focus());
      return element("li", { className: severity }, element("button", { onclick }, `${file}:${line}`), ` ${severity}: ${message}`);
    }));
    showColoured($("#compiler pre"), text);
    $("#compiler").hidden = !text;
    $<HTMLDetailsElement>("#compiler").open = !diagnostics.some((each) => each.severity === "error") && /error/.test(text);
  }

  private showResult(program: Program, result: RunResult, step: string | null): void {
    const { blamed, report, tracePage, outcome } = result;
    this.setStatus(verdict(result), false, !["exit", "interrupted"].includes(outcome.outcome));
    showColoured($("#report"), report);
    $("#report").hidden = !report.trim();
    const file = program.files.find((each) => each.name === blamed?.file);
    if (file && blamed) {
      this.showLine(file.name, blamed.line, null);
      this.editor.markBlamed(file, blamed.line);
    }
    if (tracePage && step) this.steps.open(tracePage, step);
  }
}
