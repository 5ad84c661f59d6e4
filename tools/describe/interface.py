"""The command line as plain data, read from argparse."""

import argparse
import importlib
import re
from dataclasses import dataclass, field

from cutaway.assignments.catalog import assignments
from cutaway.commands import cli
from cutaway.lab import allocators, trace_file
from cutaway.toolchain import catalog


@dataclass
class Argument:
    flags: list[str]  # none for a positional argument
    value: str = ""  # its name in the usage, such as FILE; empty for a switch
    help: str = ""
    words: list[str] = field(default_factory=list)  # the values that can be listed

    @property
    def takes_files(self) -> bool:
        return bool(re.search("FILE|HOST|PROGRAM|SOCKET|TRACE|DIR|SUBMISSION", self.value))


@dataclass
class Command:
    name: str
    summary: str
    usage: str  # what follows `cutaway NAME`
    description: str
    positional: Argument | None
    options: list[Argument]


def commands() -> list[Command]:
    return [_command(name, summary) for name, summary in cli.COMMANDS.items()]


def _command(name: str, summary: str) -> Command:
    module = importlib.import_module(f"cutaway.commands.{name}")
    parser = argparse.ArgumentParser(prog=name)
    module.configure(parser)
    arguments = [_argument(action) for action in parser._actions
                 if action.help != argparse.SUPPRESS]
    options = [each for each in arguments if each.flags]
    usage = " ".join(parser.format_usage().split()[2:])
    # A command may take a word apart from argparse, and name it only in its usage.
    known = {flag for option in options for flag in option.flags}
    options += [Argument([flag]) for flag in re.findall(r"--[\w-]+", usage) if flag not in known]
    return Command(name, summary, usage, " ".join((module.__doc__ or "").split()),
                   next((each for each in arguments if not each.flags), None), options)


def _argument(action: argparse.Action) -> Argument:
    value = "" if action.nargs == 0 else str(action.metavar or action.dest.upper())
    return Argument(list(action.option_strings), value, (action.help or "") % vars(action),
                    list(action.choices or _names_for(action.dest)))


def _names_for(destination: str) -> list[str]:
    """The names that an argument takes besides files, which argparse's choices cannot express."""
    lessons = [lesson.name for lesson in catalog.lessons()]
    tasks = [assignment.name for assignment in assignments()]
    return {"program": lessons, "name": lessons, "traces": trace_file.shipped_names(),
            "words": ["start", "grade", *tasks], "assignment": tasks,
            "heaps": list(allocators.NAMES)}.get(destination, [])
