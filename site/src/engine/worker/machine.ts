// A PC in v86 that boots the kernel. It runs only inside `run`, so that Python, which cannot wait
// for a promise in the middle of a read, can drive it too.

import { V86 } from "v86";
import type { Cpu } from "./cpu";
import type { Bytes } from "./packs";
import { VirtioPort } from "./virtio-port";

const MULTIBOOT_PORT = 0xf4; // reading it makes v86 load the kernel
const KERNEL_END = 4 << 20; // at the most
const FIRST_JIT_SLOT = 1024;
const HEADER_SIZE = 4;
const SWAP_SIZE = 128 << 20;
const SWAP_SIGNATURE = "SWAPSPACE2"; // kernel/process/swapping.c looks for it
const PAGE_SIZE = 4096;

/** The kinds of kernel/host/link.h that are not left to Python. */
export const enum Kind {
  Stdout = 1,
  Stderr = 2,
  Ending = 5,
  Verdict = 6,
  WantInput = 7,
  SetTermios = 8,
  Input = 10,
  Signal = 12,
  Timeout = 13,
}

export interface Message {
  kind: Kind;
  payload: Uint8Array;
}

export class Machine {
  /** What the kernel has sent, and nobody has taken yet. */
  inbox: Message[] = [];
  /** This sees each message as it arrives. */
  onMessage: (message: Message) => void = () => undefined;
  onSerial: (byte: number) => void = () => undefined;
  private readonly port: VirtioPort;
  private translations: (() => void)[] = [];

  static async create(v86: WebAssembly.Module, kernel: Bytes, megabytes: number): Promise<Machine> {
    let fail: (error: unknown) => void;
    const emulator = await new Promise<V86>((resolve, reject) => {
      fail = reject;
      const made: V86 = new V86({
        wasm_fn: (imports) => new Promise((give) => {
          WebAssembly.instantiate(v86, imports).then(({ exports }) => give(exports), fail);
        }),
        memory_size: megabytes << 20,
        vga_memory_size: 256 << 10,
        hda: { buffer: swapDisk() },
        autostart: false,
        disable_keyboard: true,
        disable_mouse: true,
        disable_speaker: true,
      });
      made.add_listener("emulator-loaded", () => resolve(made));
    });
    const { v86: own } = emulator as unknown as { v86: { cpu: Cpu; idle: boolean } };
    own.idle = false; // or an interrupt would start its own loop
    const machine = new Machine(own.cpu, kernel);
    emulator.add_listener("serial0-output-byte", (byte) => machine.onSerial(byte));
    return machine;
  }

  private constructor(
    private readonly cpu: Cpu,
    private readonly kernel: Bytes,
  ) {
    this.port = new VirtioPort(cpu, (bytes) => {
      const message = { kind: bytes[0]!, payload: bytes.subarray(HEADER_SIZE) };
      this.inbox.push(message);
      this.onMessage(message);
    });
    // v86 waits for a promise before it uses code that it has translated. While Python drives the
    // machine no promise is kept, and all would be interpreted, many times more slowly.
    cpu.codegen_finalize = (slot, start, flags, at, size) => {
      const code = new WebAssembly.Module(new Uint8Array(cpu.wasm_memory.buffer, at >>> 0, size));
      const { exports } = new WebAssembly.Instance(code, { e: cpu.jit_imports });
      this.translations.push(() => {
        cpu.wm.wasm_table.set(FIRST_JIT_SLOT + slot, exports.f);
        cpu.codegen_finalize_finished(slot, start, flags);
      });
    };
  }

  /** Starts again, with some boot OPTIONS and the files of some cpio archives. */
  boot(options: string, ...archives: Uint8Array[]): void {
    const { cpu } = this;
    this.inbox = [];
    this.port.reset();
    cpu.reset_cpu();
    cpu.jit_clear_cache();
    cpu.zero_memory(0, KERNEL_END); // v86's loader leaves the kernel's .bss as it finds it
    cpu.load_multiboot_option_rom(this.kernel.buffer, joined(archives).buffer, `hosted ${options}`);
    cpu.reg32[0] = cpu.io.port_read32(MULTIBOOT_PORT);
    cpu.load_multiboot_option_rom(this.kernel.buffer, new ArrayBuffer(0), ""); // forgets the archive
  }

  send(kind: Kind, payload: Uint8Array = new Uint8Array()): void {
    const header = new Uint8Array(Uint16Array.of(kind, payload.length).buffer);
    this.port.send(joined([header, payload]));
  }

  /** Runs for a moment. Gives the milliseconds for which it then has nothing to do. */
  run(): number {
    const idle = this.cpu.main_loop();
    for (const install of this.translations.splice(0)) install();
    return idle;
  }

  /** Takes at most COUNT messages, in the link's own form. */
  take(count: number): Uint8Array {
    return joined(this.inbox.splice(0, count).map(({ payload }) =>
      new Uint8Array(payload.buffer, 0, HEADER_SIZE + payload.length)));
  }

  /** Runs until there is a message, but for no longer than MILLISECONDS. */
  wait(milliseconds: number): void {
    const deadline = performance.now() + milliseconds;
    while (!this.inbox.length && performance.now() < deadline) this.run();
  }
}

/** It takes up memory only where the kernel has written. */
function swapDisk(): ArrayBuffer {
  const disk = new Uint8Array(SWAP_SIZE);
  disk.set(new TextEncoder().encode(SWAP_SIGNATURE), PAGE_SIZE - SWAP_SIGNATURE.length);
  return disk.buffer;
}

export function joined(pieces: Uint8Array[]): Bytes {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}
