"""The names of a source file. GDB refuses one that is not UTF-8, as from an old ZIP archive."""

import os
from collections.abc import Callable

import gdb


def _whatever_its_encoding(ask: Callable[[], str]) -> str:
    try:
        return ask()
    except UnicodeDecodeError as refusal:
        return os.fsdecode(refusal.object)


def file_of(symtab: gdb.Symtab) -> str:
    """As it was given to the compiler."""
    return _whatever_its_encoding(lambda: str(symtab.filename))


def path_of(symtab: gdb.Symtab) -> str:
    return _whatever_its_encoding(symtab.fullname)


def output_of(command: str) -> str:
    """What a GDB command prints, which may have such a name in it."""
    return _whatever_its_encoding(lambda: str(gdb.execute(command, to_string=True)))
