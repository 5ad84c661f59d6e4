"""The values on a line of source, inside GDB. The line is never handed to GDB to evaluate, which
could call functions or assign: only names, members and plain subscripts are followed."""

import re
from collections.abc import Iterator

import gdb

from ..model.data import Value
from ..model.snapshot import Snapshot
from ..model.values import REFERENCES, length

LONGEST_LINE = 1000
NOT_CODE = re.compile(r"""//.*|/\*.*?(?:\*/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
NAME = r"[^\W\d]\w*"
SUBSCRIPT = rf"\[\s*(?:(?P<number>\d+)|(?P<index>{NAME})\s*(?P<offset>[-+]\s*\d+)?)\s*\]"
STEP = re.compile(rf"(?:\.|->)(?P<member>{NAME})|{SUBSCRIPT}")
START = re.compile(rf"(?<![\w.])(?<!->){NAME}")
# What comes before v in `int v[2]`, where the 2 is no subscript.
DECLARES = re.compile(rf"(?!(?:return|else|sizeof|delete)\b)\b{NAME}\s+$")
ASSIGNS = re.compile(r"\s*=(?!=)")
# What comes before p in `*p = 1` and `*(int *)p = 1`, unlike in `int *p = q`.
DEREFERENCES = re.compile(r"(?:^|[^\w\s*]|\b(?:return|else|do))[\s*]*\*\s*$|\*\s*\)\s*$")
FUNCTIONS = (gdb.TYPE_CODE_FUNC, gdb.TYPE_CODE_METHOD)

Chain = list[tuple[str, gdb.Value]]  # such as a, a->b and a->b[i]


def _is_assigned(code: str, name: re.Match[str]) -> bool:
    return bool(ASSIGNS.match(code, name.end())) and not DEREFERENCES.search(code, 0, name.start())


class LineReader:
    def __init__(self, snapshot: Snapshot, level: int, source_line: str) -> None:
        self._snapshot = snapshot
        self._frame = snapshot.gdb_frame(level)
        code = NOT_CODE.sub(" ", source_line[:LONGEST_LINE])
        self._chains = [list(self._follow(code, start)) for start in START.finditer(code)]

    def values(self) -> list[Value]:
        """Those that can be read. Of an array or struct, a part says more than the whole."""
        found: dict[str, Value] = {}
        for chain in self._chains:
            values = [self._snapshot.values.convert(name, value) for name, value in chain]
            values = [value for value in values if not re.search("<unreadable>|std::_", value.text)]
            for value in values:
                if not value.members or value is values[-1]:
                    found.setdefault(value.name, value)
        return list(found.values())

    def subscript_at(self, address: int) -> str | None:
        """Says what is wrong with the subscripted expression that lies at ADDRESS, if one does."""
        for chain in self._chains:
            for (name, whole), (part_name, part) in zip(chain, chain[1:]):
                if not part_name.endswith("]") or part.address is None \
                        or not 0 <= address - int(part.address) < part.type.sizeof:
                    continue
                bare = whole.type.strip_typedefs()
                if bare.code == gdb.TYPE_CODE_PTR:
                    return None if int(whole) else f"The access is {part_name}, and {name} is NULL."
                if bare.sizeof and not 0 <= int(part.address) - int(whole.address) < bare.sizeof:
                    return f"The access is {part_name}, but {name} has {length(bare):,} elements."
        return None

    def _follow(self, code: str, start: re.Match[str]) -> Iterator[tuple[str, gdb.Value]]:
        name, position = start[0], start.end()
        try:
            try:
                value = self._frame.read_var(name)
                if _is_assigned(code, start) and value.type.code not in REFERENCES:
                    return  # what it held before has no bearing on this line
            except ValueError:  # in C++, perhaps a member
                this = self._frame.read_var("this")
                value = this[name]
                yield "this", this
            while value.type.code not in FUNCTIONS:
                yield name, value
                step = STEP.match(code, position)
                if not step or DECLARES.search(code, 0, start.start()):
                    return
                value = value[step["member"] or self._index(step, value)]
                name, position = name + step[0], step.end()
        except (gdb.error, ValueError, RuntimeError):
            return  # a keyword, a type, a macro, or a pointer that cannot be followed

    def _index(self, step: re.Match[str], whole: gdb.Value) -> int:
        if whole.type.strip_typedefs().code not in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_ARRAY):
            raise ValueError  # a C++ operator[]
        if step["number"]:
            return int(step["number"], 8 if step["number"][0] == "0" else 10)
        offset = "".join((step["offset"] or "0").split())
        return int(self._frame.read_var(step["index"])) + int(offset)
