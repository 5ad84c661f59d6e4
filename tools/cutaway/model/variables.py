"""A function's variables, as its debug information describes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import gdb

from .code import Code
from .source_names import output_of
from .symbols import per_program

# GDB's Python gives a variable's address but not how it is found; `info scope` tells that.
SIMPLE_LOCATION = re.compile(
    r"^Symbol (\S+) is [^\n]*?complex DWARF expression:\s+0: DW_OP_(breg5|fbreg) (-?\d+)"
    r"(?: \[\$ebp\])?(\s+\d+: DW_OP_deref)?\s*, length", re.MULTILINE)


@dataclass(frozen=True)
class Variable:
    symbol: gdb.Symbol
    name: str
    is_parameter: bool
    ebp_offset: int | None = None
    cfa_offset: int | None = None  # from the address just above the return address
    is_indirect: bool = False  # the place at that offset holds the variable's address


def blocks_around(block: gdb.Block) -> Iterator[gdb.Block]:
    """BLOCK and those that enclose it, as far as its function's."""
    while block is not None:
        yield block
        block = None if block.function else block.superblock


def visible_in(block: gdb.Block, pc: int) -> list[Variable]:
    """The variables in scope that belong to an activation, innermost first."""
    locations = _simple_locations(pc)
    return [_variable(symbol, locations.get(symbol.print_name, []), occurrence)
            for symbol, occurrence in _numbered(block)]


@per_program
def all_in(code: Code) -> list[Variable]:
    """The variables of every block of a function."""
    found: dict[tuple[str, int], Variable] = {}
    seen = set()
    for instruction in code.instructions:
        block = gdb.block_for_pc(instruction.address)
        if block is not None and (block.start, block.end) not in seen:
            seen.add((block.start, block.end))
            for variable in visible_in(block, instruction.address):
                found.setdefault((variable.name, variable.symbol.line), variable)
    return list(found.values())


def _numbered(block: gdb.Block) -> Iterator[tuple[gdb.Symbol, int]]:
    """Each variable, with the number of inner ones that hide its name."""
    names: list[str] = []
    for scope in blocks_around(block):
        for symbol in scope:
            is_static = symbol.addr_class == gdb.SYMBOL_LOC_STATIC
            is_extern = symbol.addr_class == gdb.SYMBOL_LOC_UNRESOLVED
            if (symbol.is_variable or symbol.is_argument) and not is_static and not is_extern:
                yield symbol, names.count(symbol.print_name)
                names.append(symbol.print_name)


def _variable(symbol: gdb.Symbol, locations: list[re.Match[str]], occurrence: int) -> Variable:
    if occurrence >= len(locations):
        return Variable(symbol, symbol.print_name, symbol.is_argument)
    _, base, offset, dereference = locations[occurrence].groups()
    return Variable(symbol, symbol.print_name, symbol.is_argument,
                    ebp_offset=int(offset) if base == "breg5" else None,
                    cfa_offset=int(offset) if base == "fbreg" else None,
                    is_indirect=bool(dereference))


@per_program
def _simple_locations(pc: int) -> dict[str, list[re.Match[str]]]:
    try:
        description = output_of(f"info scope *{pc}")
    except gdb.error:
        return {}
    locations: dict[str, list[re.Match[str]]] = {}
    for match in SIMPLE_LOCATION.finditer(description):
        locations.setdefault(match[1], []).append(match)
    return locations
