// The device that kernel/devices/virtio_port.c drives: a legacy virtio serial port. v86 has only
// the modern kind. The kernel lends it one buffer at a time, and sends one message in each.

import type { Cpu } from "./cpu";

const PCI_ID = 0x0c << 3;
const REGISTERS = 0xe000;
const QUEUE_PFN = 8, QUEUE_NUM = 12, QUEUE_SEL = 14, QUEUE_NOTIFY = 16, ISR = 19;
const INCOMING = 4, OUTGOING = 5;
const QUEUE_LENGTH = 1;
const PAGE_SIZE = 4096;
// Where the parts of a queue lie, from its start.
const BUFFER = 0, BUFFER_SIZE = 8, AVAILABLE_COUNT = 16 * QUEUE_LENGTH + 2;
const USED_COUNT = PAGE_SIZE + 2, USED_SIZE = PAGE_SIZE + 8;

export class VirtioPort {
  private queues = new Map<number, number>(); // their addresses
  private selected = 0;
  private unsent: Uint8Array[] = [];

  constructor(
    private readonly cpu: Cpu,
    private readonly onBuffer: (bytes: Uint8Array) => void,
  ) {
    const write = (offset: number, handler: (value: number) => void) =>
      cpu.io.register_write(REGISTERS + offset, this, handler, handler, handler);
    const read = (offset: number, handler: () => number) =>
      cpu.io.register_read(REGISTERS + offset, this, handler, handler, handler);

    write(QUEUE_SEL, (number) => (this.selected = number));
    write(QUEUE_PFN, (page) => this.queues.set(this.selected, page * PAGE_SIZE));
    write(QUEUE_NOTIFY, (number) => (number === OUTGOING ? this.take() : this.give()));
    read(QUEUE_NUM, () => QUEUE_LENGTH);
    read(ISR, () => (cpu.devices.pci.lower_irq(PCI_ID), 1));

    const space = new DataView(new ArrayBuffer(64));
    space.setUint32(0x00, 0x10031af4, true); // the device and its vendor
    space.setUint32(0x10, REGISTERS | 1, true); // its registers are I/O ports
    space.setUint8(0x3d, 1); // its interrupt pin
    cpu.devices.pci.register_device({
      name: "link", pci_id: PCI_ID, pci_space: [...new Uint8Array(space.buffer)],
      pci_bars: [{ size: 32 }],
    });
  }

  reset(): void {
    this.queues.clear();
    this.unsent = [];
    this.cpu.devices.pci.lower_irq(PCI_ID);
  }

  send(bytes: Uint8Array): void {
    this.unsent.push(bytes);
    this.give();
  }

  private take(): void {
    const lent = this.lent(OUTGOING);
    if (!lent) return;
    const bytes = this.cpu.mem8.slice(lent.address, lent.address + lent.size);
    this.giveBack(lent.queue, 0);
    this.onBuffer(bytes);
  }

  private give(): void {
    const lent = this.unsent.length ? this.lent(INCOMING) : null;
    if (!lent) return;
    const bytes = this.unsent.shift()!;
    if (bytes.length > lent.size) this.unsent.unshift(bytes.subarray(lent.size));
    this.cpu.write_blob(bytes.subarray(0, lent.size), lent.address);
    this.giveBack(lent.queue, Math.min(bytes.length, lent.size));
    this.cpu.devices.pci.raise_irq(PCI_ID);
  }

  private lent(number: number): { queue: number; address: number; size: number } | null {
    const { cpu } = this;
    const queue = this.queues.get(number);
    if (!queue || cpu.read16(queue + AVAILABLE_COUNT) === cpu.read16(queue + USED_COUNT)) {
      return null;
    }
    return { queue, address: cpu.read32s(queue + BUFFER), size: cpu.read32s(queue + BUFFER_SIZE) };
  }

  private giveBack(queue: number, written: number): void {
    this.cpu.write32(queue + USED_SIZE, written);
    this.cpu.write16(queue + USED_COUNT, this.cpu.read16(queue + AVAILABLE_COUNT));
  }
}
