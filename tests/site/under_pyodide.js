// Runs Python under the site's Pyodide, with iced-x86 and some of this computer's folders.
// Usage: node under_pyodide.js SITE CODE FOLDER...
/* global process, require */
const [site, code, ...folders] = process.argv.slice(2);
require(`${site}/node_modules/pyodide`).loadPyodide().then((python) => {
  python.registerJsModule("iced_x86", require(`${site}/node_modules/iced-x86`));
  for (const folder of folders) python.mountNodeFS(`/home/pyodide/${folder.split("/").pop()}`, folder);
  python.runPython(code);
});
