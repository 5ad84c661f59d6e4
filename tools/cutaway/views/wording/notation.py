"""How numbers are written."""

from collections.abc import Callable
from enum import Enum

from cutaway.model.facts import Fact

# For each kind of fact, a template for str.format, or a function that chooses one.
Wording = dict[Enum, str | Callable[[Fact], str]]


def address_text(address: int) -> str:
    return f"0x{address:08x}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def size_text(size: int) -> str:
    for unit, name in (1 << 30, "GB"), (1 << 20, "MB"), (1 << 10, "KB"):
        if size >= unit:
            return f"{size / unit:.1f}".removesuffix(".0") + f" {name}"
    return counted(size, "byte")
