"""The user's variables whose addresses are fixed: globals, file statics and static locals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import gdb

from . import symbols
from .cxx_names import without_abi_tags
from .source_names import output_of, path_of
from .variables import blocks_around

COMPILERS_OWN = ("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")


@dataclass(frozen=True)
class Static:
    address: int
    type: gdb.Type
    name: str
    owner: str  # "global", "static" or "main's static"


@symbols.per_program
def all_statics() -> list[Static]:
    found = {static.address: static for unit in _own_units() for static in _statics_of(unit)}
    return [found[address] for address in sorted(found)]


def _own_units() -> Iterator[gdb.Symtab]:
    """GDB's Python cannot list the source files, but any symbol of a file leads to it."""
    listing = "\n".join(output_of(f"info {kind} -q -n")
                        for kind in ("variables", "functions"))
    seen = set()
    for file, entries in re.findall(r"^File (.*):\n((?:.+\n?)+)", listing, re.MULTILINE):
        if file.startswith(symbols.NOT_THE_USERS):
            continue
        for name in dict.fromkeys(re.findall(r"[^\W\d][\w:]*", entries)):
            for symbol in [gdb.lookup_global_symbol(name), *gdb.lookup_static_symbols(name)]:
                unit = symbol.symtab if symbol else None
                if unit and path_of(unit) not in seen and symbols.is_own_source(unit):
                    seen.add(path_of(unit))
                    yield unit


def _statics_of(unit: gdb.Symtab) -> Iterator[Static]:
    for block, owner in (unit.global_block(), "global"), (unit.static_block(), "static"):
        owner = "global" if symbols.is_pascal(unit) else owner
        yield from _statics_in(block, owner)
        for symbol in block:
            if symbol.is_function and symbols.is_own_source(symbol.symtab):
                yield from _static_locals(symbol)


def _static_locals(function: gdb.Symbol) -> Iterator[Static]:
    start = int(function.value().address)
    outermost = symbols.function_block(start)
    if outermost is None:
        return
    owner = f"{symbols.short_name(function.print_name)}'s static"
    seen = set()
    for pc in range(outermost.start, outermost.end, 2):  # no block's code is shorter
        for block in blocks_around(gdb.block_for_pc(pc)):
            if (block.start, block.end, bool(block.function)) in seen:
                break
            seen.add((block.start, block.end, bool(block.function)))
            yield from _statics_in(block, owner)


def _statics_in(block: gdb.Block, owner: str) -> Iterator[Static]:
    for symbol in block:
        if (symbol.addr_class == gdb.SYMBOL_LOC_STATIC and symbol.name not in COMPILERS_OWN
                and symbols.is_own_source(symbol.symtab)):
            yield Static(int(symbol.value().address), symbol.type,
                         without_abi_tags(symbol.print_name), owner)
