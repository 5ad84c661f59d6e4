"""The assignments that assignments/ holds, and their stages."""

import argparse
import configparser
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.options import Options, add_options, options_from
from cutaway.base.paths import ROOT

FOLDER = "assignments"
STAGE = re.compile(r'^STAGE\((\w+),\s*"(.*)"\)', re.MULTILINE)


@dataclass(frozen=True)
class Stage:
    name: str
    title: str
    flags: list[str]  # of `cutaway run`

    @property
    def options(self) -> Options:
        parser = argparse.ArgumentParser()
        add_options(parser)
        return options_from(parser.parse_args(self.flags))


@dataclass(frozen=True)
class Assignment:
    name: str
    summary: str
    files: list[str]  # those that the student changes
    stages: list[Stage]

    @property
    def folder(self) -> Path:
        return ROOT / FOLDER / self.name

    @property
    def program(self) -> str:
        """The source of the stages, from the top of a tree."""
        return f"{FOLDER}/{self.name}/stages.c"


def assignments() -> list[Assignment]:
    """In the order of a semester. A student's tree has only its own."""
    index = configparser.ConfigParser(interpolation=None)
    if not index.read(ROOT / FOLDER / "index.ini", encoding="utf-8-sig"):
        raise CutawayError(f"this copy of Cutaway has no assignments: {ROOT / FOLDER} is missing")
    return [_read(index[name]) for name in index.sections() if (ROOT / FOLDER / name).is_dir()]


def _read(section: configparser.SectionProxy) -> Assignment:
    source = (ROOT / FOLDER / section.name / "stages.c").read_text(encoding="utf-8")
    stages = [Stage(name, title, shlex.split(f"{section['options']} "
                                             + section.get(f"options.{name}", "")))
              for name, title in STAGE.findall(source)]
    return Assignment(section.name, section["summary"], section["files"].split(), stages)


def named(name: str) -> Assignment:
    known = {each.name: each for each in assignments()}
    if name not in known:
        raise CutawayError(f"there is no assignment '{name}' here; this copy of Cutaway has "
                           + ", ".join(known))
    return known[name]


def of_tree(tree: Path) -> Assignment:
    """The one that TREE was started for."""
    names = [path.parent.name for path in tree.glob(f"{FOLDER}/*/stages.c")]
    if len(names) != 1:
        raise CutawayError(f"{tree} is not a tree that `cutaway assignment start` has written; "
                           "say which assignment it holds with --assignment NAME")
    return named(names[0])
