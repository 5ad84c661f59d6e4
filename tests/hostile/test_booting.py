"""The kernel boots with little RAM or too much, and with a damaged archive it says so."""

import random
import re
import shutil
import subprocess

import pytest

from linux import harness
from support import need_grub

HEADER_SIZE = 110


def program():
    return harness.build(harness.HERE / "programs/bare.S", flags=("-static", "-nostdlib"))


@pytest.mark.parametrize("memory, usable", [(32, 32), (256, 256), (896, 896), (3072, 896)])
def test_says_how_much_ram_it_uses(memory, usable):
    console = harness.boot(harness.cutaway(), harness.cpio({"/init": program()}), memory=memory)
    used = int(re.search(r"^cutaway: using (\d+) MB", console, re.MULTILINE)[1])
    assert usable - 2 <= used <= usable
    assert ("of 3072 MB" in console or "of 3071 MB" in console) == (memory == 3072)
    assert console.endswith("cutaway: exit 0\n")


def test_every_frame_of_a_large_machine_can_be_used():
    files = {"/bin/cases": harness.build_cases(harness.HERE.parent / "hostile/cases/exhaustion.c")}
    jobs = {"job": ["/bin/cases", "the_largest_process_is_the_one_to_go"]}
    result = harness.run_on_cutaway(harness.initramfs(files, jobs), memory=3072)["job"]
    harness.assert_sound(result)
    assert result.frames_lost == 0


def mutate(archive, seed):
    chance = random.Random(seed)
    damaged = bytearray(archive)
    header = chance.choice([found.start() for found in re.finditer(b"070701", archive)])
    if seed % 4 == 0:
        return damaged[: header + chance.randrange(1, HEADER_SIZE + 40)]
    if seed % 4 == 1:
        damaged[header + chance.randrange(HEADER_SIZE + 8)] = chance.choice(b"\0/.Fg\xff")
        return damaged
    field = header + 6 + 8 * chance.choice([1, 4, 6, 6, 11, 11])  # mode, links, size, name's size
    value = chance.choice([0, 1, 2, 0o40755, 0o120777, 0o20666, 5000, 2**31, 2**32 - 1,
                           2**32 - HEADER_SIZE])
    damaged[field:field + 8] = b"%08X" % value
    return damaged


def assert_orderly(console):
    assert "panic" not in console
    last = console.splitlines()[-1]
    assert re.match(r"cutaway: (exit 0|signal SIG|cannot run /init: |.*archive)", last), console


@pytest.mark.parametrize("seed", range(40))
def test_damaged_archive(seed):
    files = {"/a/b/text": b"text", "/a/link": harness.Link("b/text"), "/init": program()}
    assert_orderly(harness.boot(harness.cutaway(), mutate(harness.cpio(files), seed), memory=32))


@pytest.mark.parametrize(
    "files",
    [
        {"/tmp": b"a file", "/proc": harness.Link("proc"), "/dev": b""},
        {"/dev/null": harness.Link("/"), "/dev/shm": b"", "/proc/self/maps": b"x"},
        {"/a": b"a file", "/a/b": b"beneath a file"},
        {"/../../up": b"", "/" + "n" * 300: b"", "/deep" * 900: b""},
        {"/loop": harness.Link("loop"), "/loop/x": b"", "/long": harness.Link("x" * 9000)},
    ],
    ids=["no-folders", "special-names", "file-as-folder", "odd-names", "odd-links"],
)
def test_odd_archive(files):
    archive = harness.cpio(files | {"/init": program()})
    assert_orderly(harness.boot(harness.cutaway(), archive, memory=32))


def boot_with(tmp_path, archives, through_grub=False):
    for number, archive in enumerate(archives):
        (tmp_path / str(number)).write_bytes(archive)
    names = list(map(str, range(len(archives))))
    command = harness.qemu_command(harness.cutaway())
    command[command.index("initrd")] = ",".join(names)
    if through_grub:
        shutil.copy(harness.cutaway().image, tmp_path / "kernel")
        (tmp_path / "boot/grub").mkdir(parents=True)
        (tmp_path / "boot/grub/grub.cfg").write_text(
            "multiboot /kernel\n" + "".join(f"module /{name}\n" for name in names) + "boot\n")
        image = tmp_path.with_suffix(".iso")
        subprocess.run(["grub-mkrescue", f"--directory={need_grub()}", "--fonts=", "--locales=",
                        "-o", image, tmp_path], check=True, capture_output=True)
        command = [*command[:command.index("-kernel")], "-cdrom", image]
    return subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, errors="replace", timeout=harness.PATIENCE).stdout


@pytest.mark.parametrize("through_grub", [False, True], ids=["qemu", "grub"])
def test_every_module_is_unpacked_and_the_later_wins(tmp_path, through_grub):
    archives = [harness.cpio({"/init": b"not a program", "/large": bytes(300_000)}), b"",
                harness.cpio({"/bin/real": program()}),
                harness.cpio({"/init": harness.Link("bin/real")})]
    assert boot_with(tmp_path, archives, through_grub).endswith("cutaway: exit 0\n")


@pytest.mark.parametrize("more, message", [([b"plain text"], "archive 2 is damaged"),
                                           ([harness.cpio({})] * 16, "more than 16 archives")])
def test_a_module_that_cannot_be_used_is_named(tmp_path, more, message):
    console = boot_with(tmp_path, [harness.cpio({"/init": program()}), *more])
    assert message in console.splitlines()[-1]
