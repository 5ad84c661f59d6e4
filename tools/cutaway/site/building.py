"""Puts the site together."""

import json
import shutil
from pathlib import Path

from cutaway import VERSION
from cutaway.base.options import HEAPS
from cutaway.base.paths import BUILD, ROOT
from cutaway.toolchain.build_tools import CROSS
from . import compiler, examples, lessons, licences, python
from .packs import FOLDER, Packs, digest
from .places import MODULES, PARTS, SOURCE, files_under, run
from .scripts import bundle


def build_site(destination: Path, examples_directory: Path | None) -> None:
    """It is built aside, so that a failure leaves the earlier site whole."""
    programs_to_open = examples.described(examples_directory)
    site = PARTS / "site"
    shutil.rmtree(site, ignore_errors=True)
    site.mkdir(parents=True)

    packs, programs = Packs(site), lessons.programs()
    packs.add("v86", (MODULES / "v86" / "build" / "v86.wasm").read_bytes())
    run(CROSS + "strip", "-o", PARTS / "kernel", BUILD / "kernel.elf")
    packs.add("kernel", (PARTS / "kernel").read_bytes())
    packs.add_archive("compiler", compiler.machine_files())
    python.add_packs(packs, programs.values())
    packs_of_lessons = {name: lessons.add_packs(packs, each) for name, each in programs.items()}
    packs.forget_others()

    modules = bundle("engine/worker/main.ts", site / "worker.js", PYODIDE_LOCK=python.lock_file(),
                     CONTENTS={"packs": packs.table, "lessons": packs_of_lessons})
    modules |= bundle("page/main.ts", site / "main.js")
    modules |= bundle("manual/main.ts", site / "manual.js")
    run("node", "render-manual.js", ROOT, site / "manual")
    shutil.copytree(SOURCE / "static", site, dirs_exist_ok=True)
    (site / "licences.html").write_text(licences.page(modules), encoding="utf-8")

    paths = {str(path.relative_to(site)): path for path in files_under(site)}
    contents = {
        "release": VERSION,
        "files": [{"path": name, "size": path.stat().st_size,
                   "isLazy": name.startswith((FOLDER, "manual"))} for name, path in paths.items()],
        "heaps": ["glibc", *HEAPS], "lessons": lessons.described(set(programs)),
        "examples": programs_to_open}
    version = digest(json.dumps([contents, [digest(path.read_bytes())
                                            for path in paths.values()]]).encode())
    (site / "site.json").write_text(json.dumps({"version": version, **contents}))
    bundle("page/offline.ts", site / "offline.js", "iife", SITE_VERSION=version)

    if _contents(site) != _contents(destination):  # else a server of it need not be disturbed
        shutil.rmtree(destination, ignore_errors=True)
        shutil.move(site, destination)


def _contents(site: Path) -> dict[Path, bytes]:
    return {path.relative_to(site): path.read_bytes() for path in files_under(site)}
