"""Puts a call of lib/check/conventions.c before each `call` and `ret` of the user's assembly."""

import os
import re

# nasm lets a macro stand in for an instruction. With .nolist, its code keeps the user's line.
NASM_MACROS = b"extern __check_before_call, __check_before_return\n" + "".join(
    f"%imacro {name} {count}.nolist\n{first}\n{name} %1\n%endmacro\n"
    for name, count, first in [
        ("call", "1+", "call __check_before_call"),
        *((name, "0-1+", "db 0xE8\ndd __check_before_return - $ - 4") for name in ("ret", "retn"))]
).encode()

# What is no instruction comes first, so that it is passed over.
GAS_STATEMENT = re.compile(rb"""
    "(?:\\.|[^"\\\n])*" | /\*.*?\*/ | \#[^\n]* | '\\?.
    | (?:^|(?<=[;:])) [ \t]* (?:(?:repz?|notrack|bnd)[ \t;]+)?
      (?:(?P<call>calll?) | (?P<return>ret[ln]?)) (?![\w.$]|[ \t]*[:=])
    """, re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE)


def line_marker(name: str, is_for_nasm: bool = False) -> bytes:
    """Makes the lines of a copy count as those of the file NAME."""
    quoted = b"".join(b"\\%03o" % byte for byte in os.fsencode(name))
    return (b"%%line 0+1 `%s`\n" if is_for_nasm else b'# 1 "%s"\n') % quoted


def instrument_gas(text: bytes) -> bytes:
    """Every statement stays on its line."""
    def checked(statement: re.Match[bytes]) -> bytes:
        hook, whole = statement.lastgroup, statement[0]
        return b" call __check_before_%s;%s" % (hook.encode(), whole) if hook else whole

    return GAS_STATEMENT.sub(checked, text)
