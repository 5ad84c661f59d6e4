"""Bundles the TypeScript of site/src."""

import json
import re
from pathlib import Path

from .places import MODULES, PARTS, run

# v86 and Pyodide also run under Node, and name its modules.
ONLY_FOR_NODE = ("node:*", "fs", "crypto", "perf_hooks", "ws")


def bundle(entry: str, output: Path, format: str = "esm", **constants: object) -> set[str]:
    """Gives the names of the packages that went into it."""
    facts = PARTS / "bundle.json"
    run(MODULES / ".bin" / "esbuild", f"src/{entry}", f"--outfile={output}", "--bundle", "--minify",
        f"--format={format}", "--target=es2022", "--log-level=warning", f"--metafile={facts}",
        *(f"--external:{name}" for name in ONLY_FOR_NODE),
        *(f"--define:{name}={json.dumps(value)}" for name, value in constants.items()))
    return {name for path in json.loads(facts.read_text())["inputs"]
            for name in re.findall(r"node_modules/((?:@[^/]+/)?[^/]+)", path)}
