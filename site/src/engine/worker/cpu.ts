// The parts of v86 that Cutaway uses beyond its declared interface. package.json pins its version.

type Read = () => number;
type Write = (value: number) => void;

export interface PciDevice {
  name: string;
  pci_id: number;
  pci_space: number[];
  pci_bars: { size: number }[];
}

export interface Cpu {
  reg32: Int32Array;
  mem8: Uint8Array;
  wasm_memory: WebAssembly.Memory;
  wm: { wasm_table: WebAssembly.Table };
  jit_imports: WebAssembly.ModuleImports;
  io: {
    port_read32(port: number): number;
    register_read(port: number, device: object, r8?: Read, r16?: Read, r32?: Read): void;
    register_write(port: number, device: object, w8?: Write, w16?: Write, w32?: Write): void;
  };
  devices: {
    pci: {
      register_device(device: PciDevice): void;
      raise_irq(id: number): void;
      lower_irq(id: number): void;
    };
  };
  /** Runs for about a millisecond. Gives the milliseconds until there is more to do. */
  main_loop(): number;
  reset_cpu(): void;
  jit_clear_cache(): void;
  zero_memory(address: number, size: number): void;
  read16(address: number): number;
  read32s(address: number): number;
  write16(address: number, value: number): void;
  write32(address: number, value: number): void;
  write_blob(bytes: Uint8Array, address: number): void;
  load_multiboot_option_rom(kernel: ArrayBuffer, archive: ArrayBuffer, options: string): unknown;
  codegen_finalize(slot: number, start: number, flags: number, at: number, size: number): void;
  codegen_finalize_finished(slot: number, start: number, flags: number): void;
}
