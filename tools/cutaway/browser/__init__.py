"""The package's work in a browser, under Pyodide. site/src/engine/worker calls host.py."""

import sys
import types

# Pyodide lacks this module. Only starting a process needs it, and pyelftools for one function.
if sys.platform == "emscripten":
    sys.modules["resource"] = types.ModuleType("resource")
    vars(sys.modules["resource"]).update(getpagesize=lambda: 4096)
