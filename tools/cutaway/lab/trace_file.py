"""Traces in the format of the CS:APP malloc lab: four header lines, then an operation a line."""

import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cutaway.base.errors import CutawayError
from cutaway.base.languages import encoding_problem

SHIPPED = Path(__file__).parent / "traces"
HEADER = ("the heap size hint", "the number of ids", "the number of operations", "the weight")
MOST_OPERATIONS = 2_000_000
LARGEST_SIZE = 0x7FFFFFFF
LONGEST_LINE = 200

NUMBER = re.compile(r"[0-9]+")
OPERATION = re.compile(r"([ar])\s+([0-9]+)\s+([0-9]+)|f\s+([0-9]+)")


class Operation(NamedTuple):
    kind: str  # "a", "r" or "f"
    id: int
    size: int = 0
    line: int = 0

    def __str__(self) -> str:
        return f"f {self.id}" if self.kind == "f" else f"{self.kind} {self.id} {self.size}"


@dataclass
class Trace:
    name: str
    operations: list[Operation]

    @cached_property
    def packed(self) -> bytes:
        """As the replayer's struct trace."""
        ids = 1 + max(operation.id for operation in self.operations)
        return struct.pack("<II", ids, len(self.operations)) + b"".join(
            struct.pack("<III", ord(kind), id, size) for kind, id, size, _ in self.operations)


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.rep"))


def load(name: str) -> Trace:
    """NAME is a file, or failing that a shipped trace."""
    is_shipped = not Path(name).is_file() and name in shipped_names()
    path = SHIPPED / f"{name}.rep" if is_shipped else Path(name)
    if problem := encoding_problem(str(path)):
        raise CutawayError(problem)
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return Trace(name, _parse(name, iter(lambda: file.readline(LONGEST_LINE), "")))
    except FileNotFoundError:
        raise CutawayError(f"{name}: no such file, nor one of the shipped traces: "
                           + ", ".join(shipped_names())) from None
    except OSError as error:
        raise CutawayError(f"{name}: {error.strerror}") from None


def text_of(operations: list[Operation]) -> str:
    ids = 1 + max(operation.id for operation in operations)
    return "".join(f"{line}\n" for line in [0, ids, len(operations), 1, *operations])


def _refusal(name: str, line: int, why: str) -> CutawayError:
    return CutawayError(f"{name}:{line}: {why}")


def _filled_lines(name: str, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if len(line) == LONGEST_LINE:
            raise _refusal(name, number, "this line is too long to be part of a trace")
        if line.strip():
            yield number, line.strip()


def _parse(name: str, lines: Iterable[str]) -> list[Operation]:
    filled = _filled_lines(name, lines)
    header = []
    for meaning, (number, text) in zip(HEADER, filled):
        if not NUMBER.fullmatch(text):
            raise _refusal(name, number, f"expected {meaning}, but found {text!r}")
        header.append((number, int(text)))
    if len(header) < len(HEADER):
        raise CutawayError(f"{name}: the file ends before {HEADER[len(header)]}")
    (ids_line, ids), (count_line, count) = header[1:3]
    if not 0 < count <= MOST_OPERATIONS:
        raise _refusal(name, count_line, f"a trace has 1 to {MOST_OPERATIONS:,} operations")
    if ids > MOST_OPERATIONS:
        raise _refusal(name, ids_line, f"a trace has at most {MOST_OPERATIONS:,} ids")

    operations: list[Operation] = []
    live: set[int] = set()
    for number, text in filled:
        if len(operations) == count:
            raise _refusal(name, number, f"line {count_line} promised only {count} operations")
        try:
            operations.append(_operation(text, number, ids, live))
        except ValueError as error:
            raise _refusal(name, number, str(error)) from None
    if len(operations) < count:
        raise _refusal(name, count_line,
                       f"{count} operations are promised, but only {len(operations)} follow")
    return operations


def _operation(text: str, line: int, ids: int, live: set[int]) -> Operation:
    match = OPERATION.fullmatch(text)
    if not match:
        raise ValueError(f"expected `a ID SIZE`, `r ID SIZE` or `f ID`, but found {text!r}")
    kind, id, size = match[1] or "f", int(match[2] or match[4]), int(match[3] or 0)
    if id >= ids:
        raise ValueError(f"id {id} is not below the header's number of ids, {ids}")
    if size > LARGEST_SIZE:
        raise ValueError(f"a size is at most {LARGEST_SIZE:,}")
    if (kind == "a") == (id in live):
        raise ValueError(f"block {id} is {'already' if kind == 'a' else 'not'} allocated")
    (live.remove if kind == "f" else live.add)(id)
    return Operation(kind, id, size, line)
