// One run of a lesson, or of the student's own program.

import type { News } from "../messages";
import { EngineError } from "../protocol";
import type { Diagnostic, FailureKind, RunRequest, RunResult } from "../protocol";
import { Kind } from "./machine";
import type { Machine } from "./machine";
import { packsOfLesson } from "./packs";
import type { Parts } from "./parts";
import { pause } from "./pause";
import type { Host } from "./python";
import { Terminal } from "./terminal";

const TURN_MS = 12;
const SIGINT = 2;
const MS_TO_OBEY_SIGINT = 400; // a program may ignore it

/** Python's answers hold a failure as data, so that any exception is a fault of Cutaway's own. */
export function answer<Value>(json: string): Value {
  const value = JSON.parse(json) as Value & { failure?: FailureKind; message: string };
  if (value.failure) throw new EngineError(value.failure, value.message);
  return value;
}

export class Program {
  readonly terminal: Terminal;
  private machine: Machine | null = null; // once it runs
  private isStopped = false;
  private killTime = Infinity;
  private endWaiting: () => void = () => undefined;

  constructor(
    private readonly parts: Parts,
    private readonly tell: (news: News) => void,
    takesKeys: boolean,
  ) {
    this.terminal = new Terminal((bytes) => tell({ kind: "output", bytes }), takesKeys);
  }

  stop(): void {
    this.isStopped = true;
    this.machine?.send(Kind.Signal, Uint8Array.of(SIGINT));
    this.killTime = performance.now() + MS_TO_OBEY_SIGINT;
    this.endWaiting();
  }

  async run(request: RunRequest): Promise<RunResult> {
    const { parts } = this;
    const json = JSON.stringify(request);
    this.tell({ kind: "stage", stage: "loading" });
    parts.fetchAll().catch(() => undefined); // all at once; a failure is met below
    answer((await this.unlessStopped(parts.python())).check(json));
    const [host, machine] = await this.unlessStopped(
      Promise.all([parts.pythonWithCompiler(), parts.machine()]));

    this.tell({ kind: "stage", stage: "compiling" });
    const { diagnostics, text, result } =
      answer<{ diagnostics: Diagnostic[]; text: string; result?: RunResult }>(host.compile(json));
    this.tell({ kind: "diagnostics", diagnostics, text });
    if (result) return result;

    await this.unlessStopped(pause());
    answer(host.start(machine, this.write));
    this.begin(machine);
    return this.followWith(host, machine);
  }

  async lesson(name: string): Promise<RunResult> {
    const { parts } = this;
    this.tell({ kind: "stage", stage: "loading" });
    const [host, machine] = await this.unlessStopped(
      Promise.all([parts.python(), parts.machine()]));
    host.start_lesson(name, machine, this.write);
    this.begin(machine);
    return this.followWith(host, machine);
  }

  /** Needs no Python. It gives up, with null, if there is anything to report. */
  async plainLesson(name: string): Promise<RunResult | null> {
    const { parts } = this;
    this.tell({ kind: "stage", stage: "loading" });
    const archives = packsOfLesson(name).map((pack) => parts.packs.open(pack));
    const [machine, ...files] = await this.unlessStopped(
      Promise.all([parts.machine(), ...archives]));
    machine.boot("", ...files);
    this.begin(machine);
    const ending = await this.follow(machine, () => plainEnding(machine) ?? machine.run());
    const outcome = { version: 1, outcome: "exit", exit_code: 0 };
    return ending === "success" ? { outcome, report: "", blamed: null, tracePage: null } : null;
  }

  private readonly write = (text: string) => this.terminal.write(new TextEncoder().encode(text));

  private begin(machine: Machine): void {
    this.machine = machine;
    this.terminal.connect(machine);
    this.tell({ kind: "stage", stage: "running" });
  }

  /** The machine waits while Python is behind with its messages. */
  private followWith(host: Host, machine: Machine): Promise<RunResult> {
    return this.follow(machine, () => {
      const idle = machine.inbox.length ? 0 : machine.run();
      if (!machine.inbox.length) return idle;
      const result = host.serve(this.isStopped || this.terminal.hasInterrupted);
      return result ? answer<RunResult>(result) : 0;
    });
  }

  /** Calls STEP in short turns, until it gives something other than milliseconds to wait. */
  private async follow<Value>(machine: Machine, step: () => Value | number): Promise<Value> {
    for (;;) {
      const end = performance.now() + TURN_MS;
      let idle = 0;
      while (!idle && performance.now() < end) {
        const value = step();
        if (typeof value !== "number") return this.terminal.flush(), value;
        idle = value;
      }
      if (performance.now() > this.killTime) {
        this.killTime = Infinity;
        machine.send(Kind.Timeout);
      }
      await pause(Math.max(Math.min(idle, TURN_MS), this.terminal.flush()));
    }
  }

  private unlessStopped<Value>(promise: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.endWaiting = () => reject(new EngineError("stopped", "The program was stopped."));
      if (this.isStopped) this.endWaiting();
      promise.then(resolve, reject);
    });
  }
}

function plainEnding(machine: Machine): "success" | "other" | null {
  for (const { kind, payload } of machine.inbox.splice(0)) {
    const text = () => new TextDecoder().decode(payload);
    if (kind === Kind.Verdict) return text() === "status 0" ? "success" : "other";
    if (kind === Kind.Ending && text().includes('"cause":')) return "other";
  }
  return null;
}
