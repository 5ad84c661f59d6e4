// The page's way to run programs. All the work is done in a worker, so the page never freezes.

import type { FromWorker, Task, ToWorker } from "./messages";
import { EngineError } from "./protocol";
import type {
  EngineInterface, Listeners, OnProgress, RunRequest, RunResult, Stage, TerminalSize,
} from "./protocol";

/** A worker that is inside the compiler or the model hears nothing. After so long it is replaced. */
const PATIENCE_MS = 5000;

interface Job {
  task: Task;
  listeners: Listeners;
  stage: Stage;
  resolve: (value: unknown) => void;
  reject: (error: EngineError) => void;
  /** Set once it has been told to stop. */
  timer?: ReturnType<typeof setTimeout>;
}

export class Engine implements EngineInterface {
  private worker: Worker | null = null;
  private readonly jobs = new Map<number, Job>();
  private lastId = 0;
  private programId = 0; // of the latest run or lesson

  constructor(
    private readonly baseUrl: string | URL,
    private readonly onProgress: OnProgress = () => undefined,
  ) {}

  prefetch(): Promise<void> {
    return this.start({ kind: "prefetch" });
  }

  lesson(name: string, listeners: Listeners, size?: TerminalSize): Promise<RunResult> {
    return this.startProgram({ kind: "lesson", name, size }, listeners);
  }

  run(request: RunRequest, listeners: Listeners): Promise<RunResult> {
    return this.startProgram({ kind: "run", request }, listeners);
  }

  drawStep(step: number): Promise<string> {
    return this.start({ kind: "draw", step });
  }

  type(bytes: Uint8Array): void {
    this.post({ kind: "keys", id: this.programId, bytes });
  }

  stop(): void {
    const id = this.programId;
    const job = this.jobs.get(id);
    if (!job || job.timer) return;
    if (job.stage !== "running") abandon(job);
    job.timer = setTimeout(() => this.replaceWorker(), PATIENCE_MS);
    this.post({ kind: "stop", id });
  }

  private startProgram(task: Task, listeners: Listeners): Promise<RunResult> {
    const earlier = this.jobs.get(this.programId);
    this.stop();
    if (earlier) abandon(earlier);
    const result = this.start<RunResult>(task, listeners);
    this.programId = this.lastId;
    return result;
  }

  private start<Value>(task: Task, listeners: Listeners = {}): Promise<Value> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      this.worker ??= this.newWorker();
      this.jobs.set(id, {
        task, listeners, stage: "loading", resolve: (value) => resolve(value as Value), reject,
      });
      this.post({ kind: "task", id, task });
    });
  }

  private post(message: ToWorker): void {
    this.worker?.postMessage(message);
  }

  private newWorker(): Worker {
    if (typeof WebAssembly !== "object" || typeof DecompressionStream !== "function") {
      throw new EngineError("unsupported", "This browser cannot run programs, because it lacks "
        + "WebAssembly or is too old. Use a recent Firefox, Chrome, Edge or Safari.");
    }
    const base = new URL(this.baseUrl, location.href);
    const worker = new Worker(new URL("worker.js", base), { type: "module" });
    worker.onmessage = (event: MessageEvent<FromWorker>) => this.receive(event.data);
    worker.onerror = (event) => this.failAll(event.message
      ? new EngineError("internal", `Cutaway has failed: ${event.message}`)
      : new EngineError("download", "Cutaway's engine could not be downloaded. Check the "
        + "connection, and try again."));
    return worker;
  }

  private receive(message: FromWorker): void {
    if (message.kind === "progress") return this.onProgress(message.loaded, message.total);
    const job = this.jobs.get(message.id);
    if (!job) return;
    switch (message.kind) {
      case "stage":
        job.stage = message.stage;
        return job.listeners.onStage?.(message.stage);
      case "output":
        return job.listeners.onOutput?.(message.bytes);
      case "diagnostics":
        return job.listeners.onDiagnostics?.(message.diagnostics, message.text);
    }
    clearTimeout(job.timer);
    this.jobs.delete(message.id);
    if (message.kind === "done") return job.resolve(message.value);
    job.reject(new EngineError(message.failure, message.message));
    if (message.failure === "internal") this.replaceWorker(); // its state cannot be trusted
  }

  /** What was asked of the old worker, and is still wanted, is asked of the new one. */
  private replaceWorker(): void {
    this.endWorker();
    for (const [id, job] of this.jobs) {
      if (job.timer) {
        clearTimeout(job.timer);
        abandon(job);
        this.jobs.delete(id);
      } else {
        this.worker ??= this.newWorker();
        this.post({ kind: "task", id, task: job.task });
      }
    }
  }

  private failAll(error: EngineError): void {
    this.endWorker();
    for (const job of this.jobs.values()) {
      clearTimeout(job.timer);
      job.reject(error);
    }
    this.jobs.clear();
  }

  private endWorker(): void {
    if (!this.worker) return;
    this.worker.onmessage = this.worker.onerror = null;
    this.worker.terminate();
    this.worker = null;
  }
}

/** The page hears no more of it, though the worker may still be busy with it. */
function abandon(job: Job): void {
  job.listeners = {};
  job.reject(new EngineError("stopped", "The program was stopped."));
}
