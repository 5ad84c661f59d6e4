"""The source archive, and the package and installation made from it, with the source then gone."""

import json
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest

from cutaway import VERSION
from cutaway.base.paths import ROOT
from cutaway.commands.cli import COMMANDS
from release.copies import CRASH, NAME, assert_does_the_main_job, state_of, succeed, unpacked_source
from support import PATIENCE

PACKAGE = f"dist/cutaway_{VERSION}_all.deb"
PREFIX = "staging area/opt/my tools"
NOBODY = 65534
DOUBLE_FREE = "#include <stdlib.h>\nint main(void) {\nvoid *p = malloc(8);\nfree(p);\nfree(p);\n}\n"


@pytest.fixture(scope="module")
def made():
    """A directory, open to other users as pytest's are not, with all that the archive makes."""
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name).resolve()
        directory.chmod(0o755)
        source = unpacked_source(directory)
        succeed("make", "-j2", "dist", cwd=source)
        succeed("make", "install", "PREFIX=/opt/my tools", f"DESTDIR={directory}/staging area",
                cwd=source)
        (source / "build" / "dist").rename(directory / "dist")
        source.rename(directory / "moved")
        succeed("chmod", "-R", "a-w", directory / PREFIX)
        yield directory


@pytest.fixture
def student(made):
    """Runs the installed command, not as root, and checks that it writes nowhere it should not."""
    base = Path(tempfile.mkdtemp(dir=made))
    identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    base.chmod(0o755)
    for name in "home", "tmp", "work":
        (base / name).mkdir()
        (base / name).chmod(0o777)
    for name, text in {"crash.c": CRASH, "twice.c": DOUBLE_FREE}.items():
        (base / "work" / name).write_text(text)
        (base / "work" / name).chmod(0o644)
    environment = {"PATH": f"{made / PREFIX}/bin:/usr/bin:/bin", "HOME": str(base / "home"),
                   "TMPDIR": str(base / "tmp")}

    def run(*words, status=0):
        result = subprocess.run(["cutaway", *words], cwd=base / "work", env=environment, text=True,
                                input="this\n", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                timeout=PATIENCE, **identity)
        assert result.returncode == status, result.stdout
        assert str(made / NAME) not in result.stdout
        return result.stdout

    run.work = base / "work"
    installed = state_of(made / PREFIX)
    yield run
    assert state_of(made / PREFIX) == installed
    assert set(os.listdir(base / "home")) <= {".cache"}
    assert os.listdir(base / "tmp") == []


def test_the_archive_does_the_main_job(made, tmp_path):
    assert_does_the_main_job(made / "moved" / "cutaway", tmp_path)


def test_an_unpacked_archive_packs_the_same_files(made):
    with tarfile.open(made / f"{NAME}.tar.gz") as first:
        with tarfile.open(made / "dist" / f"{NAME}.tar.gz") as second:
            assert first.getnames() == second.getnames()


def test_the_package_does_the_main_job(made, tmp_path):
    succeed("dpkg-deb", "--extract", made / PACKAGE, tmp_path / "root")
    assert_does_the_main_job(tmp_path / "root/usr/bin/cutaway", tmp_path)


def test_the_package_depends_on_every_tool_and_all_are_real_packages(made):
    depends = succeed("dpkg-deb", "--field", made / PACKAGE, "Depends")
    names = [each.split()[0] for each in depends.split(",")]
    rows = map(str.split, (ROOT / "tools" / "packages.txt").read_text().splitlines())
    assert names == [row[0] for row in rows if row[1] == "run"]
    succeed("dpkg-query", "--show", *names)


USES = {
    "run": (["crash.c"], 139, "*target = value;"),
    "grade": (["--tests", "tests", "crash.c"], 0, "null-pointer"),
    "debug": (["--batch", "--ex", "vmmap", "--ex", "list main", "null"], 0, "stack"),
    "trace": (["-o", "twice.html", "twice.c"], 134, "twice.html"),
    "lesson": (["layout"], 0, "Exercise"),
    "assignment": (["start", "brk", "my brk"], 0, "ASSIGNMENT.md"),
    "swap": (["--references", "1 2 3 1", "--frames", "2"], 0, "optimal"),
    "lab": (["--heap", "pool", "--heap", "glibc-tuned", "merging"], 0, "merging"),
    "iso": (["-o", "class.iso", "crash.c", "--and", "null"], 0, "Wrote class.iso"),
    "doctor": ([], 0, "runs on the kernel"),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_works_from_a_read_only_installation(student, command):
    words, status, phrase = USES[command]
    (student.work / "tests").mkdir(mode=0o755)
    (student.work / "tests" / "quiet.out").touch(mode=0o644)
    assert phrase in student(command, *words, status=status)


def test_an_installation_grades_an_assignment(student):
    student("assignment", "start", "--solution", "brk", "my brk")
    assert "brk: 7 of 7 stages passed" in student("assignment", "grade", "my brk")


def test_version(student):
    assert student("--version") == f"cutaway {VERSION}\n"


def test_an_installed_heap_is_not_taken_for_the_users_code(student):
    student("run", "--static", "--heap", "pool", "--json", "out.json", "twice.c", status=134)
    fault = json.loads((student.work / "out.json").read_text())["fault"]
    assert (fault["cause"], fault["file"], fault["line"]) == ("double-free", "twice.c", 5)


def test_gdb_shows_the_installed_kernels_source(student, made):
    said = student("debug", "--kernel", "--batch", "--ex", "list fault_resolve",
                   "--ex", "info source", "--ex", "list entry.asm:1,2", "null")
    assert f"Located in {made / PREFIX}/lib/cutaway/mm/fault.c" in said
    assert (ROOT / "boot" / "entry.asm").read_text().splitlines()[0] in said


def test_the_installed_manual_links_only_to_installed_files(made):
    pages = (made / PREFIX / "lib/cutaway/docs").rglob("*.md")
    targets = [page.parent / link for page in pages
               for link in re.findall(r"\]\((\.\./[^)#]+)", page.read_text())]
    assert targets and [each for each in targets if not each.exists()] == []


def test_the_python_is_installed_compiled(made):
    tools = made / PREFIX / "lib/cutaway/tools/cutaway"
    assert len(list(tools.rglob("*.pyc"))) == len(list(tools.rglob("*.py"))) > 0


def install(made, action, prefix):
    return subprocess.run(["packaging/install.sh", action], cwd=made / "moved", text=True,
                          env={**os.environ, "PREFIX": str(prefix), "DESTDIR": "",
                               "PYTHON": "/usr/bin/python3"}, capture_output=True)


def test_installing_again_drops_old_files_and_uninstalling_drops_all(made, tmp_path):
    shutil.copytree(made / PREFIX, tmp_path / "prefix", symlinks=True)
    succeed("chmod", "-R", "u+w", tmp_path / "prefix")
    (tmp_path / "prefix/lib/cutaway/tools/old.py").touch()
    (tmp_path / "prefix/bin/neighbour").touch()
    assert install(made, "install", tmp_path / "prefix").returncode == 0
    assert not list(tmp_path.rglob("old.py"))
    assert install(made, "uninstall", tmp_path / "prefix").returncode == 0
    assert [path.name for path in tmp_path.rglob("*") if path.is_symlink() or path.is_file()] == [
        "neighbour"]


@pytest.mark.parametrize("action", ["install", "uninstall"])
def test_a_directory_that_is_not_an_installation_is_left_alone(made, tmp_path, action):
    notes = tmp_path / "lib" / "cutaway" / "notes"
    notes.parent.mkdir(parents=True)
    notes.touch()
    result = install(made, action, tmp_path)
    assert result.returncode == 1 and "left alone" in result.stderr
    assert notes.exists()
