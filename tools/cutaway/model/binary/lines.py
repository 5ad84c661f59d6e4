"""A compilation unit's source files, and which line each instruction belongs to."""

import bisect
import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from cutaway.base.languages import ASSEMBLY, language_of
from cutaway.base.paths import ROOT

CHECKOUT = "/cutaway-source"  # what the Makefile calls this directory in debug information
NOT_THE_USERS = ("/usr/include/", "/usr/lib/", "/usr/i686-linux-gnu/", f"{ROOT}/lib/")

source_root = ROOT  # where CHECKOUT really is; a kernel that is being graded has its own


@dataclass(frozen=True)
class SourceFile:
    name: str  # as it was given to the compiler
    path: str
    is_own: bool  # the user wrote it, as part of the executable

    @property
    def is_assembly(self) -> bool:
        return language_of(self.name) in ASSEMBLY


class SourceLine(NamedTuple):
    file: SourceFile
    number: int


class _Row(NamedTuple):
    address: int
    is_code: bool  # or it is the end of a run of code
    file: int
    line: int
    is_statement: bool


class LineTable:
    def __init__(self, program: Any, directory: str, bias: int, is_library: bool) -> None:
        """PROGRAM is pyelftools' line program. DIRECTORY is where the compiler ran."""
        self._program = program
        self._directory = directory
        self._bias = bias
        self._is_library = is_library
        self._files: dict[int, SourceFile] = {}

    def file(self, number: int | None) -> SourceFile | None:
        if not self._program or number is None:
            return None
        first = 0 if self._program["version"] >= 5 else 1
        entries = self._program["file_entry"]
        if number not in self._files and 0 <= number - first < len(entries):
            entry = entries[number - first]
            folder = (self._program["include_directory"][entry.dir_index - first]
                      if entry.dir_index else b"")
            self._files[number] = self._source_file(os.fsdecode(os.path.join(folder, entry.name)))
        return self._files.get(number)

    def _source_file(self, name: str) -> SourceFile:
        path = os.path.normpath(os.path.join(self._directory, name))
        if path.startswith(CHECKOUT + "/"):
            path = f"{source_root}{path.removeprefix(CHECKOUT)}"
        elif not os.path.exists(path) and os.path.exists(name):  # it was compiled elsewhere
            path = os.path.abspath(name)
        return SourceFile(name, path, not self._is_library and not path.startswith(NOT_THE_USERS))

    @cached_property
    def _rows(self) -> list[_Row]:
        rows: list[_Row] = []
        run: list[_Row] = []
        for entry in self._program.get_entries() if self._program else []:
            if not (state := entry.state):
                continue
            row = _Row(state.address + self._bias, not state.end_sequence, state.file, state.line,
                       bool(state.is_stmt))
            if row.is_code:
                run.append(row)
                continue
            if run and run[0].address > self._bias:  # code that the linker has dropped is at 0
                rows += [*(each for each in run if each.address < row.address), row]
            run = []
        return sorted(rows, key=lambda row: row[:2])

    def line_at(self, pc: int) -> SourceLine | None:
        """Optimised code gives several lines for one address. The last statement is the best."""
        rows = self._rows
        end = bisect.bisect_right(rows, pc, key=lambda row: row.address)
        if not end or not rows[end - 1].is_code:
            return None
        start = bisect.bisect_left(rows, rows[end - 1][:2], key=lambda row: row[:2])
        row = next((row for row in reversed(rows[start:end]) if row.is_statement), rows[end - 1])
        file = self.file(row.file)
        return SourceLine(file, row.line) if file and row.line else None

    def addresses(self) -> list[int]:
        """Where a line begins."""
        return [row.address for row in self._rows if row.is_code]
