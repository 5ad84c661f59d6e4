// The machines and Python, each made when it is first needed, and then kept.

import { EngineError } from "../protocol";
import { Machine } from "./machine";
import type { Packs } from "./packs";
import { PYTHON_PACKS, startPython } from "./python";

const MACHINE_PACKS = ["v86", "kernel"];
const PROGRAM_MEGABYTES = 256; // as for `cutaway run`
const COMPILER_MEGABYTES = 256;

/** After a failure, the next call tries again. */
function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | null = null;
  return () => (made ??= make().catch((error: unknown) => {
    made = null;
    throw error;
  }));
}

export class Parts {
  constructor(readonly packs: Packs) {}

  private readonly v86 = once(async () => WebAssembly.compile(await this.packs.open("v86")));
  readonly machine = once(() => this.newMachine(PROGRAM_MEGABYTES));
  readonly python = once(() => startPython(this.packs));

  /** Python, with a machine for the compiler. That one is never rebooted, and so stays fast. */
  readonly pythonWithCompiler = once(async () => {
    const [host, archive] = await Promise.all([this.python(), this.packs.open("compiler")]);
    host.start_compiler(await this.newMachine(COMPILER_MEGABYTES), archive);
    return host;
  });

  fetchAll(): Promise<void> {
    return this.packs.fetch(...MACHINE_PACKS, ...PYTHON_PACKS, "compiler");
  }

  private async newMachine(megabytes: number): Promise<Machine> {
    const [v86, kernel] = await Promise.all([this.v86(), this.packs.open("kernel")]);
    return Machine.create(v86, kernel, megabytes).catch((error: unknown) => {
      throw new EngineError("unsupported", `This browser could not start the machine, perhaps for `
        + `lack of memory (${String(error)}). Close other tabs, and try again.`);
    });
  }
}
