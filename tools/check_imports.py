"""Checks that the Python package's imports go one way. `make lint` runs it on tools/cutaway."""

import ast
import graphlib
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

# Each folder, and the others that it may import.
HOST = {"base", "model", "toolchain", "machine", "views", "running"}
MAY_IMPORT: dict[str, set[str]] = {
    "base": set(),
    "model": {"base"},
    "views": {"base", "model"},
    "in_gdb": {"base", "model", "views"},
    "toolchain": {"base"},
    "machine": {"base", "model", "toolchain"},
    **dict.fromkeys(["running", "debugging", "course", "lab", "grading", "swapping", "browser"],
                    HOST),
    "assignments": HOST | {"grading"},
    "site": HOST | {"course", "browser"},
    "commands": HOST | {"debugging", "course", "lab", "grading", "swapping", "assignments"},
}
NOT_IN_THE_MODEL = {"subprocess", "socket", "signal", "multiprocessing", "threading", "fcntl"}


def name_of(file: Path, package: Path) -> str:
    return ".".join(file.relative_to(package.parent).with_suffix("").parts)


def imports_in(file: Path, name: str) -> Iterator[tuple[int, str]]:
    """Wherever they stand, and with their lines. `from a import b` gives a.b."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, each.name) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
            yield from ((node.lineno, f"{source}.{each.name}") for each in node.names)
        elif isinstance(node, ast.Attribute) and ast.unparse(node) == "sys.path":
            yield node.lineno, "sys.path"


def objection(folder: str, imported: str) -> str | None:
    top, other, *_ = f"{imported}.".split(".")
    if top == "cutaway" and other in MAY_IMPORT.keys() - MAY_IMPORT[folder] - {folder}:
        return f"{folder} may not import {other}"
    if top == "gdb" and folder != "in_gdb":
        return "only in_gdb may import gdb"
    if folder == "model" and top in NOT_IN_THE_MODEL:
        return f"the model must also run in a browser, which has no {top}"
    return "the package leaves sys.path alone" if imported == "sys.path" else None


def problems(package: Path) -> Iterator[str]:
    files = {name_of(file, package): file for file in package.glob("*/**/*.py")}
    yield from (f"{file} lies in no folder" for file in package.glob("[!_]*.py"))
    needs: dict[str, set[str]] = {name: set() for name in files}
    for name, file in sorted(files.items()):
        folder = name.split(".")[1]
        if folder not in MAY_IMPORT:
            yield f"{file} is in no layer. Add its folder to tools/check_imports.py."
            continue
        for line, imported in imports_in(file, name):
            if reason := objection(folder, imported):
                yield f"{file}:{line}: {reason}."
            source = imported.rpartition(".")[0]
            needs[name].update([each for each in (imported, source, f"{source}.__init__")
                                if each in files][:1])
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        yield "These modules import each other: " + ", ".join(error.args[1])


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or None)
