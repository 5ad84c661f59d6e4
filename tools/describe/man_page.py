"""cutaway(1)"""

import re
from collections.abc import Iterator
from datetime import date

from cutaway import VERSION
from .interface import Argument, Command

INTRODUCTION = (
    "Cutaway is a small i386 kernel that shows how a running program uses memory. The cutaway "
    "command compiles a C, C++, assembly or Pascal program, runs it on that kernel in QEMU, and "
    "explains a crash in terms of the program's own lines, variables and memory map.")

LISTS = {
    "EXIT STATUS": {
        "0 to 255": "the program's own status, unless it is one of these:",
        "128 + N": "signal N ended the program: 139 is a segmentation fault, 137 a lack of memory "
                   "and 130 Ctrl-C",
        "124": "the time of --timeout ran out",
        "125": "Cutaway could not run the program, as after a compile error",
    },
    "ENVIRONMENT": {
        "NO_COLOR": "turns colour off",
        "TMPDIR": "where a run keeps its files until it ends",
        "XDG_CACHE_HOME": "holds cutaway/, with downloads such as Free Pascal, which may be "
                          "deleted between runs (default: ~/.cache)",
    },
    "EXAMPLES": {
        "cutaway run list.c -- 1 2 3": "runs list.c with three arguments",
        "cutaway run --heap page list.c": "looks for overruns, use after free and leaks",
        "cutaway lesson": "lists the course",
    },
}


def roff(commands: list[Command]) -> Iterator[str]:
    yield ".nr HY 0\n.ds AD l"  # how groff from 1.23 is told what .nh and .ad l tell the older
    yield f'.TH CUTAWAY 1 {date.today()} "Cutaway {VERSION}" "User Commands"\n.nh\n.ad l'
    yield ".SH NAME\ncutaway \\- run a program on a teaching kernel, and see how it uses memory"
    yield ".SH SYNOPSIS\n\\fBcutaway\\fR COMMAND [options] [PROGRAM...] [\\-\\- ARG...]"
    yield ".br\n\\fBcutaway \\-\\-help\\fR | \\fB\\-\\-version\\fR"
    yield f".SH DESCRIPTION\n{_text(INTRODUCTION)}"
    yield from (_item(command.name, command.summary) for command in commands)

    shared = next(command for command in commands if command.name == "run").options
    yield ".SH COMMANDS"
    for command in commands:
        yield from _section(command, shared)
    for title, items in LISTS.items():
        yield f'.SH "{title}"'
        yield from (_item(term, meaning) for term, meaning in items.items())
    yield '.SH "SEE ALSO"\n\\fBgdb\\fR(1), \\fBqemu\\-system\\-i386\\fR(1)\n.PP'
    yield "The manual is in share/doc/cutaway under the prefix of the installation, such as /usr."


def _section(command: Command, shared: list[Argument]) -> Iterator[str]:
    yield f'.SS "cutaway {command.name}"'
    yield f"\\fBcutaway {command.name}\\fR {_text(command.usage)}\n.PP"
    yield _text(command.description)
    is_like_run = command.name != "run" and all(option in command.options for option in shared)
    if is_like_run:
        yield ".PP\nIt takes the options of \\fBcutaway run\\fR, and these:"
    for argument in filter(None, [command.positional, *command.options]):
        if argument.help and not (is_like_run and argument in shared):
            yield _item(f"{', '.join(argument.flags)} {argument.value}".strip(), argument.help)


def _item(term: str, meaning: str) -> str:
    return f".TP\n\\fB{_text(term)}\\fR\n{_text(meaning)}"


def _text(words: str) -> str:
    escaped = words.replace("\\", "\\e").replace("-", "\\-").replace("~", "\\(ti")
    return "\\&" + re.sub(r"`(.*?)`", r"\\fB\1\\fR", escaped)
