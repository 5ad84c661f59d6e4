// The page's end of one worker, which is started when it is first needed.

import { INTERNAL_FAILURE } from "./messages";
import type { FromWorker, Task, ToWorker } from "./messages";
import { EngineError } from "./protocol";
import type { Listeners, Stage } from "./protocol";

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

export class WorkerHandle {
  /** Bytes of its downloads. */
  loaded = 0;
  total = 0;
  private worker: Worker | null = null;
  private readonly jobs = new Map<number, Job>();
  private lastId = 0;
  private programId = 0; // of the latest run or lesson

  constructor(
    private readonly baseUrl: string | URL,
    private readonly onProgress: () => void,
  ) {}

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

  /** Stops it, and does not wait to hear where it was. */
  abandonProgram(): void {
    const job = this.jobs.get(this.programId);
    this.stop();
    if (job) abandon(job);
  }

  startProgram<Value>(task: Task, listeners: Listeners): Promise<Value> {
    this.abandonProgram();
    this.programId = this.lastId + 1;
    return this.start(task, listeners);
  }

  start<Value>(task: Task, listeners: Listeners = {}): Promise<Value> {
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
      ? new EngineError("internal", INTERNAL_FAILURE)
      : new EngineError("download", "Cutaway's engine could not be downloaded. Check the "
        + "connection, and try again."));
    return worker;
  }

  private receive(message: FromWorker): void {
    if (message.kind === "progress") {
      ({ loaded: this.loaded, total: this.total } = message);
      return this.onProgress();
    }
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
