// Carries bytes between a machine and the page's terminal. The kernel edits the lines.

import { joined, Kind } from "./machine";
import type { Machine, Message } from "./machine";

const CONTROL_C = 3, NEWLINE = 10, RETURN = 13;
const OUTPUT_FLAGS = 4, OPOST_AND_ONLCR = 5; // of struct termios
/** Half of what the kernel's line editor holds. More keys wait until the program asks. */
const MOST_KEYS = 2048;
/** A program that prints faster is made to wait, as it would be by a real terminal. */
const BYTES_PER_MS = 500;

export class Terminal {
  hasInterrupted = false;
  private machine: Machine | null = null;
  private unshown: Uint8Array[] = [];
  private unsent = new Uint8Array();
  private room = MOST_KEYS;
  private addsReturns = true;

  constructor(
    private readonly show: (bytes: Uint8Array) => void,
    private readonly takesKeys: boolean,
  ) {}

  connect(machine: Machine): void {
    this.machine = machine;
    machine.onMessage = (message) => this.receive(message);
    machine.onSerial = (echo) => this.unshown.push(Uint8Array.of(echo));
    this.sendKeys();
  }

  type(keys: Uint8Array): void {
    if (!this.takesKeys) return;
    this.hasInterrupted ||= keys.includes(CONTROL_C);
    this.unsent = joined([this.unsent, keys]);
    this.sendKeys();
  }

  write(bytes: Uint8Array): void {
    const shown: number[] = [];
    for (const byte of bytes) {
      if (byte === NEWLINE && this.addsReturns) shown.push(RETURN);
      shown.push(byte);
    }
    this.unshown.push(Uint8Array.from(shown));
  }

  /** Gives the milliseconds that the page should be left to draw it. */
  flush(): number {
    const bytes = joined(this.unshown.splice(0));
    if (bytes.length) this.show(bytes);
    return bytes.length / BYTES_PER_MS;
  }

  private receive({ kind, payload }: Message): void {
    if (kind === Kind.Stdout || kind === Kind.Stderr) {
      this.write(payload);
    } else if (kind === Kind.SetTermios) {
      this.addsReturns = (payload[OUTPUT_FLAGS]! & OPOST_AND_ONLCR) === OPOST_AND_ONLCR;
    } else if (kind === Kind.WantInput) {
      this.room = MOST_KEYS;
      this.sendKeys();
    }
  }

  private sendKeys(): void {
    const keys = this.unsent.subarray(0, this.room);
    if (!this.machine || !keys.length) return;
    this.unsent = this.unsent.subarray(keys.length);
    this.room -= keys.length;
    this.machine.send(Kind.Input, keys);
  }
}
