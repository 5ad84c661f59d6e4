"""Names for addresses, and caches of what stays true as long as the same files are loaded."""

import functools
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, cast

import gdb

from ..languages import ASSEMBLY, language_of
from ..paths import ROOT
from .cxx_names import plain_name
from .source_names import file_of, output_of, path_of

NOT_THE_USERS = ("/usr/include/", "/usr/lib/", "/usr/i686-linux-gnu/", f"{ROOT}/lib/")

Function = TypeVar("Function", bound=Callable[..., object])


def per_program(function: Function) -> Function:
    """Remembers results until GDB loads or drops a file."""
    cached = functools.lru_cache(maxsize=4096)(cast(Callable[..., object], function))
    for event in gdb.events.new_objfile, gdb.events.clear_objfiles:
        event.connect(lambda _: cached.cache_clear())
    return cast(Function, cached)


@dataclass(frozen=True)
class Label:
    """An entry of an ELF symbol table, which even code without debug information has."""

    name: str
    start: int
    section: str


@per_program
def label_before(address: int) -> Label | None:
    answer = output_of(f"info symbol {address}")
    match = re.match(r"(.+?)(?: \+ (\d+))? in section (\S+)", answer)
    if not match:
        return None
    name = re.sub(r"^(\w+)\[(\w+)\]$", r"\1.\2", match[1])  # GDB takes `sum.loop` for Ada
    return Label(name, address - int(match[2] or 0), match[3])


def is_code(address: int) -> bool:
    label = label_before(address)
    return bool(gdb.solib_name(address) or label and label.section == ".text")


def function_block(pc: int) -> gdb.Block | None:
    """The outermost block of the function whose code is at PC, inlined calls aside."""
    block = gdb.block_for_pc(pc)
    found = None
    # GDB puts a nested function's block inside its parent's, though the code lies apart.
    while block is not None and block.start <= pc < block.end:
        if block.function is not None:
            found = block
        block = block.superblock
    return found


def enclosing_function(block: gdb.Block) -> gdb.Symbol | None:
    """The function within which the function of BLOCK is declared."""
    while (block := block.superblock) is not None:
        if block.function is not None:
            return block.function
    return None


@per_program
def function_label(pc: int) -> Label | None:
    """Where the function at PC starts. To nasm, `sum.loop` is a place within `sum`."""
    label = label_before(pc)
    while label and re.fullmatch(r"\w+\.[A-Za-z_]\w*", label.name) and not function_block(pc):
        before = label_before(label.start - 1)
        if not before or before.name.partition(".")[0] != label.name.partition(".")[0]:
            break
        label = before
    return label


def function_name(pc: int) -> str | None:
    if block := function_block(pc):
        return short_name(block.function.print_name)
    label = function_label(pc)
    return short_name(label.name) if label else None


def short_name(name: str) -> str:
    """Drops the parameter list and the template arguments from a C++ function's name."""
    match = re.fullmatch(r"(.+)\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)[ a-z&]*", name)
    return plain_name(match[1] if match else name)


def is_own_source(symtab: gdb.Symtab | None) -> bool:
    if symtab is None or symtab.objfile.owner or re.search(r"\.so[.\d]*$", symtab.objfile.filename):
        return False
    return not os.path.normpath(path_of(symtab)).startswith(NOT_THE_USERS)


def is_pascal(symtab: gdb.Symtab | None) -> bool:
    return symtab is not None and (symtab.producer or "").startswith("Free Pascal")


def is_assembly(symtab: gdb.Symtab | None) -> bool:
    return symtab is not None and language_of(file_of(symtab)) in ASSEMBLY


def is_optimised(symtab: gdb.Symtab) -> bool:
    levels = re.findall(r" -O(\S*)", symtab.producer or "")
    return bool(levels) and levels[-1] != "0"
