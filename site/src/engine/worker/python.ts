// Starts Pyodide, with the package that the `cutaway` command is made of.

import { loadPyodide } from "pyodide";
import type { Machine } from "./machine";
import type { Bytes, Packs } from "./packs";

export const PYTHON_PACKS = [
  "pyodide.mjs", "pyodide.wasm", "python-library", "cutaway", "iced.js", "iced.wasm",
];

/** tools/cutaway/browser/host.py. Structures pass as JSON, since text needs no releasing. */
export interface Host {
  /** Imports a little more of what will be needed. False when nothing is left. */
  import_more(): boolean;
  start_compiler(machine: Machine, archive: Uint8Array): void;
  /** Runs the compiler's machine for a moment. False when it is ready. */
  warm_compiler(): boolean;
  check(request: string): string;
  compile(request: string): string;
  start(machine: Machine, write: (text: string) => void): string;
  start_lesson(name: string, machine: Machine, write: (text: string) => void): void;
  /** Takes some of the machine's messages. Gives the result once there is one. */
  serve(was_interrupted: boolean): string | undefined;
  draw(step: number): string;
}

type Options = NonNullable<Parameters<typeof loadPyodide>[0]>;

export async function startPython(packs: Packs): Promise<Host> {
  const [script, wasm, library, cutaway, icedScript, icedWasm] = await Promise.all(
    PYTHON_PACKS.map((name) => packs.open(name))) as [Bytes, Bytes, Bytes, Bytes, Bytes, Bytes];
  const urls: string[] = [];
  const urlOf = (bytes: Bytes, type: string) => {
    urls.push(URL.createObjectURL(new Blob([bytes], { type })));
    return urls.at(-1)!;
  };

  const module = await import(urlOf(script, "text/javascript")) as {
    default: Options["createPyodideModule"];
  };
  const pyodide = await loadPyodide({
    createPyodideModule: module.default,
    indexURL: `${urlOf(wasm, "application/wasm")}#/`, // it adds the file's name, to no effect
    stdLibURL: urlOf(library, "application/zip"),
    lockFileContents: PYODIDE_LOCK,
    env: { PYTHONPATH: "/cutaway/tools", XDG_CACHE_HOME: "/cutaway/cache" },
  });
  urls.forEach((url) => URL.revokeObjectURL(url));
  pyodide.setStderr({ isatty: true, write: (bytes: Uint8Array) => bytes.length }); // for colours
  pyodide.unpackArchive(cutaway, "tar", { extractDir: "/" });
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  pyodide.registerJsModule("iced_x86", startIced(icedScript, icedWasm));
  return pyodide.runPython("from cutaway.browser.host import Host; Host()") as Host;
}

/** Pyodide's list of packages, without any: the site has none to offer. */
declare const PYODIDE_LOCK: string;

/** iced-x86 is published for Node, whose modules it uses only to read its own WebAssembly. */
function startIced(script: Bytes, wasm: Bytes): object {
  const module = { exports: {} };
  const node = { TextDecoder, TextEncoder, join: () => "", readFileSync: () => wasm };
  // eslint-disable-next-line @typescript-eslint/no-implied-eval
  const start = new Function("module", "require", "__dirname", new TextDecoder().decode(script));
  start.call(null, module, () => node, "");
  return module.exports;
}
