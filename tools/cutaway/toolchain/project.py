"""A directory as a program: which of its files to compile, and where its headers are. Nothing in
it is ever run on the host, so a Makefile plays no part."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.languages import Language, language_of

NOT_THE_AUTHORS = ("__MACOSX", "CMakeFiles")
MAKEFILES = ("makefile", "gnumakefile", "cmakelists.txt")
SYSTEM_HEADERS = Path("/usr/i686-linux-gnu/include")
INCLUDE = re.compile(rb'^(?:\xef\xbb\xbf)?[ \t]*[#%.][ \t]*include[ \t]*(["<])([^">\n]{1,200})',
                     re.MULTILINE)
PASCAL_UNIT = re.compile(rb"^\W{0,3}unit\s+[\w.]+\s*;", re.MULTILINE | re.IGNORECASE)


@dataclass
class Project:
    sources: list[str]
    flags: list[str]  # that let the compiler find the headers
    has_makefile: bool


def is_ignored(name: str) -> bool:
    """Hidden files and folders, and those that a tool has made."""
    return name.startswith(".") or name in NOT_THE_AUTHORS


def files_in(directory: str) -> list[str]:
    found = []
    for parent, folders, names in os.walk(directory):
        folders[:] = sorted(name for name in folders if not is_ignored(name))
        found += [os.path.normpath(os.path.join(parent, name))
                  for name in sorted(names) if not is_ignored(name)]
    return list(filter(os.path.isfile, found))


def is_source(name: str) -> bool:
    """Object files do not count: in a directory they are left over from a build for the host."""
    return language_of(name) not in (None, Language.HEADER, Language.COMPILED)


def read(directory: str) -> Project:
    files = files_in(directory)
    texts = [name for name in files if language_of(name) not in (None, Language.COMPILED)]
    includes = {(mark, os.fsdecode(target)) for name in texts
                for mark, target in INCLUDE.findall(Path(name).read_bytes())}
    included = {os.path.basename(target) for _, target in includes}
    sources = [name for name in texts if is_source(name) and os.path.basename(name) not in included]
    sources = sources or list(filter(is_source, texts))  # a file may include itself
    if not sources:
        raise CutawayError(f"{directory} is a directory with no source file in it")

    top = Path(os.path.normpath(directory))
    folders = sorted({top / above for name in texts
                      for above in Path(name).relative_to(top).parents})
    if Language.PASCAL in map(language_of, sources):
        sources.sort(key=lambda name: language_of(name) != Language.PASCAL
                     or bool(PASCAL_UNIT.search(Path(name).read_bytes())))
        flags = [f"-Fi{folder}" for folder in folders]
    else:
        # Only where it is needed does <name> look here, or a program called "stack" would be taken
        # for the header of C++.
        in_brackets = [target for mark, target in includes if mark == b"<"
                       and language_of(target) and not os.path.exists(SYSTEM_HEADERS / target)]
        flags = [f"-I{folder}" if any(os.path.isfile(folder / each) for each in in_brackets)
                 else f"-iquote{folder}" for folder in folders]
    return Project(sources, flags,
                   any(os.path.basename(name).lower() in MAKEFILES for name in files))
