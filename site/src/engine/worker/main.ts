// The worker: takes the engine's tasks, and runs one program at a time.

import { INTERNAL_FAILURE } from "../messages";
import type { FromWorker, News, Task, ToWorker } from "../messages";
import { EngineError } from "../protocol";
import type { RunResult } from "../protocol";
import { Packs } from "./packs";
import { Parts } from "./parts";
import { pause } from "./pause";
import { answer, Program } from "./program";

const post = (message: FromWorker) => self.postMessage(message);
const parts = new Parts(new Packs((loaded, total) => post({ kind: "progress", loaded, total })));
const programs = new Map<number, Program>();
let allProgramsEnded: Promise<unknown> = Promise.resolve();

/** Each of its steps holds the worker up, so a program that is waiting goes first. */
async function prefetch(): Promise<undefined> {
  const giveWay = async () => {
    await pause();
    while (programs.size) await allProgramsEnded.then(() => pause());
  };
  await parts.fetchAll();
  await parts.machine();
  await giveWay();
  const host = await parts.pythonWithCompiler();
  do await giveWay(); while (host.warm_compiler() || host.import_more());
}

async function perform(id: number, task: Task): Promise<RunResult | string | null | undefined> {
  if (task.kind === "prefetch") return prefetch();
  if (task.kind === "draw") {
    return answer<{ drawn: string }>((await parts.python()).draw(task.step)).drawn;
  }
  const takesKeys = task.kind === "run" && task.request.input === null;
  const program = new Program(parts, (news: News) => post({ ...news, id }), takesKeys);
  programs.set(id, program);
  const result = allProgramsEnded
    .then(() => task.kind === "run" ? program.run(task.request)
      : task.kind === "lesson" ? program.lesson(task.name) : program.plainLesson(task.name))
    .finally(() => programs.delete(id));
  allProgramsEnded = result.catch(() => undefined);
  return result;
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  const { id } = data;
  if (data.kind === "keys") return programs.get(id)?.terminal.type(data.bytes);
  if (data.kind === "stop") return programs.get(id)?.stop();
  perform(id, data.task).then(
    (value) => post({ kind: "done", id, value }),
    (error: unknown) => {
      if (!(error instanceof EngineError)) console.error(error);
      const { kind: failure, message } =
        error instanceof EngineError ? error : new EngineError("internal", INTERNAL_FAILURE);
      post({ kind: "failed", id, failure, message });
    },
  );
};
