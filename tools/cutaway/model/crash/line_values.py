"""The values on a line of source. Only what has no side effects is followed or worked out."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cutaway.base.confinement import may_read
from ..binary.types import Kind
from ..containers import is_opaque, pointer_in
from ..data import RESERVED_END, Value
from ..errors import Unknown
from ..facts import Fact
from ..objects import Object
from ..shadow import NO_ONES
from ..snapshot import Snapshot
from .arithmetic import NAME, Calculator, indexed, member_of, parse
from .data import Evidence, Examination

LONGEST_LINE = 1000
LINES_BEFORE, LINES_AFTER = 2, 1
MOST_VALUES, MOST_SUBEXPRESSIONS = 8, 3
NOT_CODE = re.compile(r"""//.*|/\*.*?(?:\*/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
SUBSCRIPT = r"\[(?P<index>(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])+)\]"
STEP = re.compile(rf"(?:\.|->)(?P<member>{NAME})|{SUBSCRIPT}")
START = re.compile(rf"(?<![\w.])(?<!->)(?<!::){NAME}")
# What comes before v in `int v[2]`, where the 2 is no subscript.
DECLARES = re.compile(rf"(?!(?:return|else|sizeof|delete)\b)\b{NAME}\s+$")
ASSIGNS = re.compile(r"\s*=(?!=)")
# What comes before p in `*p = 1` and `*(int *)p = 1`, unlike in `int *p = q`.
DEREFERENCES = re.compile(r"(?:^|[^\w\s*]|\b(?:return|else|do))[\s*]*\*\s*$|\*\s*\)\s*$")

Chain = list[tuple[str, Object]]  # such as a, a->b and a->b[i]


def read_source(seen: Examination, path: str | None, line: int | None) -> None:
    lines = Path(path).read_bytes().splitlines() if path and may_read(path) else []
    if line and line <= len(lines):
        numbers = range(max(line - LINES_BEFORE, 1), min(line + LINES_AFTER, len(lines)) + 1)
        seen.source = {n: lines[n - 1].decode("utf-8-sig", errors="replace") for n in numbers}
        seen.source_line = seen.source[line].strip()


def _is_assigned(code: str, name: re.Match[str]) -> bool:
    return bool(ASSIGNS.match(code, name.end())) and not DEREFERENCES.search(code, 0, name.start())


def _bracketed(code: str) -> Iterator[str]:
    """Each subscript, argument and part in parentheses. Only these are surely whole expressions."""
    starts: list[int] = []
    for mark in re.finditer(r"[][(),;]", code):
        if mark[0] not in "([" and starts:
            yield code[starts.pop():mark.start()].strip()
        if mark[0] in "([" or mark[0] in ",;" and code.count("(", 0, mark.start()) > code.count(
                ")", 0, mark.start()):
            starts.append(mark.end())


def _as_pointer(value: Object) -> int | None:
    with suppress(Unknown):
        if value.type.bare.kind == Kind.POINTER:
            return int(value)
        if (pointer := pointer_in(value)) is not None:
            return int(pointer)
    return None


class LineReader:
    def __init__(self, snapshot: Snapshot, level: int, source_line: str) -> None:
        self._snapshot, self._level = snapshot, level
        self.code = NOT_CODE.sub('""', source_line[:LONGEST_LINE])
        self.calculator = Calculator(snapshot.memory, lambda name: self._look_up(name)[-1][1])
        self.chains = [list(self._follow(start)) for start in START.finditer(self.code)]

    def values(self) -> list[Value]:
        """Those that can be read. Of an array or struct, a part says more than the whole."""
        found: dict[str, Value] = {}
        for chain in self.chains:
            if len(found) >= MOST_VALUES:
                break
            values = [(source, self._snapshot.values.of(name, source)) for name, source in chain]
            values = [pair for pair in values if self._is_worth_showing(*pair)]
            for source, value in values:
                if not value.members or is_opaque(source.type) or value is values[-1][1]:
                    found.setdefault(value.name, value)
        return [*list(found.values())[:MOST_VALUES], *self._subexpressions()[:MOST_SUBEXPRESSIONS]]

    def _is_worth_showing(self, source: Object, value: Value) -> bool:
        is_unreadable = value.is_missing and value.address is not None
        says_nothing = value.items == [] and not value.storage and value.text == "{...}"
        shadow, start = self._snapshot.shadow, value.address or 0
        is_guard = shadow and start and not value.members and shadow.runs(start, start + value.size,
                                                                          NO_ONES)
        return source.size > 0 and not (is_unreadable or says_nothing or is_guard)

    def _subexpressions(self) -> list[Value]:
        found = []
        for text in dict.fromkeys(_bracketed(self.code)):
            with suppress(Unknown):
                node = parse(text)
                if isinstance(node, ast.BinOp) and re.search(NAME, text):
                    found.append(self._snapshot.values.of(text, self.calculator.value(node)))
        return found

    def subscript_at(self, address: int) -> Fact | None:
        """What is wrong with the subscripted expression that lies at ADDRESS, if one does."""
        for chain in self.chains:
            for (name, whole), (part_name, part) in zip(chain, chain[1:]):
                if not part_name.endswith("]") or part.address is None \
                        or not 0 <= address - part.address < part.size:
                    continue
                array = indexed(whole)
                if array.type.bare.kind == Kind.POINTER:
                    return None if array else Fact(Evidence.NULL_ARRAY, part=part_name, whole=name)
                is_sized = array.size or array is not whole
                if is_sized and not 0 <= part.address - (array.address or 0) < array.size:
                    return Fact(Evidence.INDEX, part=part_name, whole=name,
                                count=array.type.bare.count)
        return None

    def pointers_leading_to(self, address: int) -> list[tuple[str, int]]:
        """The pointers that were followed to get the one that gave ADDRESS."""
        for chain in self.chains:
            pointers = [(name, pointer) for name, value in chain
                        if (pointer := _as_pointer(value)) is not None]
            for index, (_, pointer) in enumerate(pointers):
                if 0 <= address - pointer < RESERVED_END:
                    return pointers[:index]
        return []

    def _look_up(self, name: str) -> Chain:
        """In C++, it may be a member. That hides a global."""
        stack = self._snapshot.stack
        if (local := stack.variable(self._level, name)) is not None:
            return [(name, local.referent())]
        this = stack.variable(self._level, "this")
        if this is not None and this.type.bare.target.member(name):
            return [("this", this), (name, this[name].referent())]
        return [(name, stack.static(self._level, name).referent())]

    def _follow(self, start: re.Match[str]) -> Iterator[tuple[str, Object]]:
        code, position = self.code, start.end()
        with suppress(Unknown):  # a keyword, a type, a macro, or a pointer that cannot be followed
            *path, (name, value) = self._look_up(start[0])
            if not path and _is_assigned(code, start) and not self._is_reference(name):
                return  # what it held before has no bearing on this line
            yield from path
            while True:
                yield name, value
                step = STEP.match(code, position)
                if not step or DECLARES.search(code, 0, start.start()):
                    return
                value = (member_of(value, step["member"]) if step["member"]
                         else indexed(value)[self.calculator.index(step["index"])])
                name, position = name + step[0], step.end()

    def _is_reference(self, name: str) -> bool:
        local = self._snapshot.stack.variable(self._level, name)
        return local is not None and local.type.bare.kind == Kind.REFERENCE
