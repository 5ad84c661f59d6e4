"""The attributes of DWARF's debugging information entries."""

import functools
import os
from typing import Any

from elftools.dwarf.dwarf_expr import DWARFExprParser

from .call_frames import STRUCTS

Entry = Any  # pyelftools' DIE
Expression = tuple[Any, ...]  # of pyelftools' operations

ORIGINS = ("DW_AT_abstract_origin", "DW_AT_specification")
MOST_ORIGINS = 8
_PARSER = DWARFExprParser(STRUCTS)


def lineage(entry: Entry) -> list[Entry]:
    """ENTRY, and then those that it completes, such as a method's declaration in its class."""
    found = [entry]
    while len(found) < MOST_ORIGINS and (
            origin := next((name for name in ORIGINS if name in found[-1].attributes), None)):
        found.append(found[-1].get_DIE_from_attribute(origin))
    return found


def own_value(entry: Entry, name: str) -> Any:
    attribute = entry.attributes.get(f"DW_AT_{name}")
    return attribute.value if attribute else None


def _holder(entry: Entry, name: str) -> Entry | None:
    if f"DW_AT_{name}" in entry.attributes:
        return entry
    return next((each for each in lineage(entry) if f"DW_AT_{name}" in each.attributes), None)


def value_of(entry: Entry, name: str) -> Any:
    holder = _holder(entry, name)
    return holder and own_value(holder, name)


def text_of(entry: Entry, name: str = "name") -> str:
    return os.fsdecode(value_of(entry, name) or b"")


def referred_to(entry: Entry, name: str) -> Entry | None:
    holder = _holder(entry, name)
    return holder and holder.get_DIE_from_attribute(f"DW_AT_{name}")


def children(entry: Entry, *tags: str) -> list[Entry]:
    return [child for child in entry.iter_children() if tag_of(child) in tags]


def tag_of(entry: Entry) -> str:
    return str(entry.tag).removeprefix("DW_TAG_")


@functools.lru_cache(maxsize=4096)
def _parsed(code: bytes) -> Expression:
    try:
        return tuple(_PARSER.parse_expr(code))
    except KeyError:  # an operation that pyelftools does not know
        return ()


def expression(code: list[int]) -> Expression:
    return _parsed(bytes(code))
