// Compiles the Python files under a directory with Pyodide's own Python, which saves every visitor
// some seconds. Usage: node compile-python.js DIRECTORY PATH-IN-THE-BROWSER

import { loadPyodide } from "pyodide";

const [directory, path] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.mountNodeFS(path, directory);
const compile = pyodide.runPython(`
import compileall, py_compile
lambda path: bool(compileall.compile_dir(
    path, quiet=1, invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH))`);
process.exitCode = compile(path) ? 0 : 1;
