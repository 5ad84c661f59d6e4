"""A class at once: many runs on one cold cache, and runs that are killed at any moment."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from cutaway.base.paths import ROOT
from release.copies import CRASH, succeed, write_command
from support import (CUTAWAY, PATIENCE, need_grub, need_pascal, processes_in,
                     skip_if_gdb_lacks_xml_for, wait_until)

SPIN = '#include <unistd.h>\nint main(void) { write(1, "on\\n", 3);\nfor (;;)\n; }\n'
PROGRAMS = {  # the source, with N for the student's number; and the status
    "hello.c": ('#include <stdio.h>\nint main(void) { printf("%d\\n", N); return 3; }\n', 3),
    "hello.pas": ("begin writeln(N); halt(4) end.\n", 4),
    "crash.c": ('#include <stdio.h>\nint main(void) { dprintf(1, "%d\\n", N);\n'
                "return *(volatile int *)0; }\n", 139),
}


class Classroom:
    """An account with an empty cache. Every process that it starts works under its directory."""

    def __init__(self, directory):
        self.directory = directory
        for name in "tmp", "work", "bin":
            (directory / name).mkdir()
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(directory / "cache"),
                            "TMPDIR": str(directory / "tmp"),
                            "PATH": f"{directory}/bin:{os.environ['PATH']}"}

    def start(self, *command, files=None, desk="work"):
        (self.directory / desk).mkdir(exist_ok=True)
        for name, text in (files or {}).items():
            (self.directory / desk / name).write_text(text)
        return subprocess.Popen(command, cwd=self.directory / desk, env=self.environment, text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.PIPE, start_new_session=True)

    def start_python(self, code):
        self.environment["PYTHONPATH"] = str(ROOT / "tools")
        return self.start(sys.executable, "-c", code)

    def wrap(self, tool, script):
        """Puts SCRIPT in TOOL's place. It can call the real one as `real`."""
        write_command(self.directory / "bin" / tool,
                      f'real() {{ {shutil.which(tool)} "$@"; }}\n{script}')

    def has_running(self, program):
        def name(pid):
            try:
                return Path(f"/proc/{pid}/comm").read_text()
            except OSError:
                return ""
        return any(name(pid).startswith(program) for pid in processes_in(self.directory))

    def assert_nothing_is_left(self):
        wait_until(lambda: not processes_in(self.directory))
        assert os.listdir(self.directory / "tmp") == []


@pytest.fixture
def room(tmp_path):
    yield Classroom(tmp_path)
    for pid in processes_in(tmp_path):  # only after a failure
        os.kill(pid, signal.SIGKILL)


def test_thirty_runs_at_once_on_a_cold_cache(room):
    need_pascal()
    calls = room.directory / "calls"
    room.wrap("apt-get", f'echo "$*" >>"{calls}"; real "$@"')

    names = list(PROGRAMS) * 10
    runs = [room.start(CUTAWAY, "run", name, desk=f"desk-{number}",
                       files={name: PROGRAMS[name][0].replace("N", str(number))})
            for number, name in enumerate(names)]
    for number, (name, run) in enumerate(zip(names, runs)):
        output, errors = run.communicate(timeout=3 * PATIENCE)
        assert (output, run.returncode) == (f"{number}\n", PROGRAMS[name][1]), errors
        assert "crash.c:3" in errors if name == "crash.c" else errors == ""
    assert calls.read_text().count(" download ") == 1
    room.assert_nothing_is_left()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_run_killed_at_any_moment_leaves_nothing(room, number):
    """The moments are spread over the time that compiling, booting and a crash report take."""
    def start():
        return room.start(CUTAWAY, "run", "crash.c", files={"crash.c": CRASH})

    began = time.monotonic()
    assert "*target = value" in start().communicate(timeout=PATIENCE)[1]
    whole, statuses = time.monotonic() - began, []
    for moment in range(1, 12):
        with start() as run:
            time.sleep(whole * moment / 12)
            run.send_signal(number)
            statuses.append(run.wait(PATIENCE))
        room.assert_nothing_is_left()
    assert {-number, 128 + number} & set(statuses)


def start_in_a_workspace(room, before="", within="pass"):
    return room.start_python("import os, subprocess\nfrom cutaway.base.workspace import workspace\n"
                             f"{before}\nwith workspace() as directory: {within}")


def test_a_kill_just_after_the_workspace_is_made_leaves_nothing(room):
    sabotage = ("from pathlib import Path; "
                "Path.mkdir = lambda path, mode: (os.mkdir(path, mode), os.kill(os.getpid(), 9))")
    with start_in_a_workspace(room, before=sabotage) as run:
        assert run.wait(PATIENCE) == -signal.SIGKILL
    room.assert_nothing_is_left()


def test_a_tool_that_is_still_writing_does_not_keep_the_workspace(room):
    """As gcc's linker may, for it outlives a gcc that is killed."""
    room.environment["WRITER"] = ('n=0; while [ $((n += 1)) -lt 5000 ] && : >$n; do\n'
                                  "[ $n != 1000 ] || kill -9 $PPID; done")
    with start_in_a_workspace(
            room, within="subprocess.run(os.environ['WRITER'], shell=True, cwd=directory)") as run:
        assert run.wait(PATIENCE) == -signal.SIGKILL
    room.assert_nothing_is_left()


def test_a_doctor_killed_during_its_trial_run_leaves_nothing(room):
    room.wrap("qemu-system-i386", "kill -9 $PPID")
    with room.start(CUTAWAY, "doctor") as run:
        assert run.wait(PATIENCE) == -signal.SIGKILL
    room.assert_nothing_is_left()


@pytest.mark.parametrize("words, last_to_start", [
    (["run", "spin.c"], "qemu"),
    (["debug", "--batch", "--ex", "continue", "spin.c"], "gdb"),
    (["debug", "--kernel", "--batch", "--ex", "delete", "--ex", "continue", "spin.c"], "gdb"),
    (["trace", "-o", "spin.html", "--max-steps", "1000000", "spin.c"], "qemu"),
    (["lab"], "qemu"),
    (["iso", "-o", "spin.iso", "spin.c"], "grub-mkrescue"),
], ids=lambda value: "-".join(value[:2]) if isinstance(value, list) else "")
def test_sigkill_of_any_command_ends_all_that_it_started(room, words, last_to_start):
    skip_if_gdb_lacks_xml_for(*words)
    if "iso" in words:
        need_grub()
        room.wrap("grub-mkrescue", 'sleep 1; real "$@"')  # or it might be gone before it is seen
    with room.start(CUTAWAY, *words, files={"spin.c": SPIN}) as run:
        wait_until(lambda: room.has_running(last_to_start) or run.poll() is not None)
        run.kill()
        assert run.wait() == -signal.SIGKILL, run.stderr.read()
    room.assert_nothing_is_left()


@pytest.fixture
def fetch(room):
    """Starts unpacking the two packages of a repository on disk, apt's only source."""
    repository, index = room.directory / "repository", []
    for name in "one", "two":
        control = (f"Package: {name}\nVersion: 1\nArchitecture: i386\n"
                   f"Maintainer: test <test@example.invalid>\nDescription: {name}\n")
        (repository / name / "DEBIAN").mkdir(parents=True)
        (repository / name / "DEBIAN").chmod(0o755)
        (repository / name / "DEBIAN" / "control").write_text(control)
        (repository / name / name).write_text(name * 1000)
        succeed("dpkg-deb", "--build", name, cwd=repository)
        digest = succeed("sha256sum", f"{name}.deb", cwd=repository).split()[0]
        index.append(f"{control}Filename: ./{name}.deb\nSHA256: {digest}\n"
                     f"Size: {(repository / f'{name}.deb').stat().st_size}\n")
    (repository / "Packages").write_text("\n".join(index))
    (repository / "sources.list").write_text(f"deb [trusted=yes] copy:{repository} ./\n")
    (repository / "apt.conf").write_text(
        f'Dir::Etc::SourceList "{repository}/sources.list"; Dir::Etc::SourceParts "/dev/null";\n'
        f'APT::Update::Post-Invoke {{ "touch {room.directory}/hook-ran"; }};\n')
    room.environment["APT_CONFIG"] = str(repository / "apt.conf")
    return lambda: room.start_python("from cutaway.toolchain.i386_packages import unpack\n"
                                     "print(unpack('one', 'two'), end='')")


def assert_whole(fetching):
    root, errors = fetching.communicate(timeout=PATIENCE)
    assert fetching.returncode == 0, errors
    assert {path.name: path.read_text() for path in Path(root).iterdir()} == {
        "one": "one" * 1000, "two": "two" * 1000}


@pytest.mark.parametrize("kill", [os.kill, os.killpg], ids=["the command", "its children too"])
@pytest.mark.parametrize("tool, step, half_done", [
    ("apt-get", "update", ":"),
    ("apt-get", "download", "echo half >one_1_i386.deb"),
    ("dpkg-deb", "two_1", 'echo half >"$3/two"'),
], ids=["updating", "downloading", "unpacking"])
def test_a_killed_download_does_not_damage_the_cache(room, fetch, kill, tool, step, half_done):
    paused = room.directory / "paused"
    room.wrap(tool, f'case "$*" in *[\\ /]{step}*) {half_done}; touch "{paused}"\n'
                    f'while [ -e "{paused}" ]; do sleep 0.05; done ;; esac; real "$@"')
    with fetch() as killed:
        wait_until(paused.exists)
        kill(killed.pid, signal.SIGKILL)
    (room.directory / "bin" / tool).unlink()
    following = fetch()
    paused.unlink()
    assert_whole(following)
    room.assert_nothing_is_left()


def test_a_download_runs_none_of_the_systems_hooks(room, fetch):
    assert_whole(fetch())
    assert not (room.directory / "hook-ran").exists()


def test_a_failed_download_is_named_and_can_be_tried_again(room, fetch):
    package = room.directory / "repository" / "two.deb"
    package.rename(package.with_suffix(".away"))
    assert "cannot fetch one, two for i386" in fetch().communicate(timeout=PATIENCE)[1]
    package.with_suffix(".away").rename(package)
    assert_whole(fetch())
