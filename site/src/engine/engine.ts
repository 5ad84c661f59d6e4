// The page's way to run programs. All the work is done in workers, so the page never freezes.

import type { EngineInterface, Listeners, OnProgress, RunRequest, RunResult } from "./protocol";
import { WorkerHandle } from "./worker-handle";

export class Engine implements EngineInterface {
  /** This one has Python and the compiler, which hold it up for seconds as they start. */
  private readonly main: WorkerHandle;
  /** This one has only a machine, so that a lesson never waits for them. */
  private readonly light: WorkerHandle;

  constructor(baseUrl: string | URL, onProgress: OnProgress = () => undefined) {
    const report = () =>
      onProgress(this.main.loaded + this.light.loaded, this.main.total + this.light.total);
    this.main = new WorkerHandle(baseUrl, report);
    this.light = new WorkerHandle(baseUrl, report);
  }

  prefetch(): Promise<void> {
    return this.main.start({ kind: "prefetch" });
  }

  /** A crash needs Python for its report. The lesson then runs again, unseen up to that point. */
  async lesson(name: string, listeners: Listeners): Promise<RunResult> {
    let toSkip = 0;
    this.main.abandonProgram();
    const result = await this.light.startProgram<RunResult | null>({ kind: "plain-lesson", name }, {
      ...listeners,
      onOutput: (bytes) => {
        toSkip += bytes.length;
        listeners.onOutput?.(bytes);
      },
    });
    return result ?? this.main.startProgram({ kind: "lesson", name }, {
      ...listeners,
      onOutput: (bytes) => {
        if (bytes.length > toSkip) listeners.onOutput?.(bytes.subarray(toSkip));
        toSkip = Math.max(0, toSkip - bytes.length);
      },
    });
  }

  run(request: RunRequest, listeners: Listeners): Promise<RunResult> {
    this.light.abandonProgram();
    return this.main.startProgram({ kind: "run", request }, listeners);
  }

  drawStep(step: number): Promise<string> {
    return this.main.start({ kind: "draw", step });
  }

  type(bytes: Uint8Array): void {
    this.main.type(bytes);
  }

  stop(): void {
    this.light.abandonProgram();
    this.main.stop();
  }
}
