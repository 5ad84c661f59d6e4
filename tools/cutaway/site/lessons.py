"""The lessons: their text for the page, and their programs for the engine."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cutaway.base.languages import language_of
from cutaway.base.options import Options
from cutaway.base.paths import BUILD, ROOT
from cutaway.base.workspace import workspace
from cutaway.browser.building import COMPILED_HERE
from cutaway.browser.launch import FOR_REPORTS, boot_files
from cutaway.toolchain import catalog
from cutaway.toolchain.catalog import Lesson
from cutaway.toolchain.compiler import Compiler
from cutaway.toolchain.program import Program, build
from .examples import source_file
from .packs import Packs
from .places import PARTS, ROOT_IN_BROWSER


def programs() -> dict[str, Program]:
    """Those that `make` has built, which leaves Pascal out if it has no compiler for it."""
    with workspace() as directory:
        return {lesson.name: build([str(_executable(lesson))], Options(), directory)
                for lesson in catalog.lessons() if _made(lesson).exists()}


def add_packs(packs: Packs, program: Program) -> list[str]:
    """Each library has a pack of its own, which the lessons share."""
    files = boot_files(program, [], FOR_REPORTS)
    shared = [packs.add_archive(os.path.basename(path), {path: files.pop(path)})
              for path in list(files) if path.startswith("/lib/")]
    return [*shared, packs.add_archive(f"lesson {program.name}", files)]


def described(can_run: set[str]) -> list[dict[str, Any]]:
    """As `Lesson` in site/src/engine/site.ts."""
    entries = []
    for number, lesson in enumerate(catalog.lessons(), 1):
        language = language_of(lesson.sources[0].name)
        assert language
        text = {key: value for key, value in asdict(lesson).items() if key != "sources"}
        entries.append({
            "number": number, **text, "ends": lesson.ends and lesson.ends.name,
            "intendedStatus": lesson.intended_status, "language": language.name.lower(),
            "files": [source_file(path) for path in lesson.sources
                      if language not in COMPILED_HERE or language_of(path.name) in COMPILED_HERE],
            "canCompile": language in COMPILED_HERE, "canRun": lesson.name in can_run})
    return entries


def _made(lesson: Lesson) -> Path:
    return BUILD / "root" / "home" / lesson.name


def _executable(lesson: Lesson) -> Path:
    """It is built again, so that its debugging information names the browser's files."""
    executable, source = PARTS / "lessons" / lesson.name, lesson.sources[0]
    if not executable.exists() or executable.stat().st_mtime < _made(lesson).stat().st_mtime:
        executable.parent.mkdir(parents=True, exist_ok=True)
        flags = [f"-fdebug-prefix-map={ROOT}={ROOT_IN_BROWSER}"] * (source.suffix != ".pas")
        with workspace() as directory:
            Compiler(Options(cflags=flags), directory).build(
                list(map(os.path.relpath, lesson.sources)), executable)
    return executable
