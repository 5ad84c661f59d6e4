// Compiles the Python files under a directory with Pyodide's own Python, which saves every visitor
// some seconds. Each NAME.py gets a NAME.pyc beside it.
// Usage: node compile-python.js DIRECTORY

import { loadPyodide } from "pyodide";

const directory = process.argv[2];
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/mounted", directory);
const isCompiled = pyodide.runPython(`
import compileall, py_compile
bool(compileall.compile_dir(
    "/mounted", ddir="", quiet=1, legacy=True,
    invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH))`);
process.exitCode = isCompiled ? 0 : 1;
