"""The package's work in a browser, under Pyodide. site/src/engine/worker calls host.py."""

import sys
import types

if sys.platform == "emscripten":  # it lacks this module, which only starting a process needs
    sys.modules["resource"] = types.ModuleType("resource")
