"""`make` in a clone whose path has a space. The tests take turns with one built clone."""

import re
from pathlib import Path

import pytest

from cutaway.toolchain import grub
from release.copies import assert_does_the_main_job, state_of, succeed, unpacked_source

IMAGE = ["cutaway.iso"] if grub.is_ready() else []


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    directory = tmp_path_factory.mktemp("building")
    origin = unpacked_source(directory)
    succeed("git", "init", cwd=origin)
    succeed("git", "add", ".", cwd=origin)
    succeed("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
            "-c", "commit.gpgsign=false", "commit", "-m", "All of it", cwd=origin)
    clone = directory / "my courses" / "cut away"
    succeed("git", "clone", origin.as_uri(), clone)
    succeed("make", "-j2", cwd=clone)
    return clone


def rebuilt_by_make(clone, *variables):
    before = state_of(clone / "build")
    succeed("make", "-j2", *variables, cwd=clone)
    return {str(path.relative_to(clone / "build"))
            for path, time in state_of(clone / "build").items()
            if path.is_file() and before.get(path) != time}


def test_the_clone_does_the_main_job(clone, tmp_path):
    assert_does_the_main_job(clone / "cutaway", tmp_path)


def test_building_leaves_the_checkout_clean(clone):
    assert succeed("git", "status", "--porcelain", cwd=clone) == ""


def test_a_second_make_does_nothing(clone):
    assert rebuilt_by_make(clone) == set()
    succeed("make", "--question", cwd=clone)


def test_a_changed_header_rebuilds_what_uses_it_and_no_more(clone):
    (clone / "boot" / "multiboot.h").touch()
    rebuilt = rebuilt_by_make(clone)
    assert {"kernel/boot/multiboot.c.o", "kernel.elf", *IMAGE} <= rebuilt
    assert not {"kernel/lib/string.c.o", "initrd.cpio"} & rebuilt


@pytest.mark.parametrize("header, users", [
    ("user/include/cutaway/links.h", {"root/home/access-links", "initrd.cpio", *IMAGE}),
    ("user/menu/menu.h", {"root/init", "initrd.cpio", *IMAGE}),
    ("lib/heap/pool.h", {"heap/pool.o", "heap/pool.so"}),
])
def test_make_knows_the_headers_outside_the_kernel_too(clone, header, users):
    (clone / header).touch()
    plan = succeed("make", "--dry-run", "--trace", cwd=clone, LC_ALL="C")
    succeed("make", "-j2", cwd=clone)
    stale = set(re.findall(r"update target 'build/(.*?)'", plan))
    assert users <= stale and "kernel.elf" not in stale


def test_make_names_a_missing_compiler(clone):
    with pytest.raises(AssertionError, match="absent-gcc is missing. `make setup`"):
        succeed("make", "CROSS=absent-", cwd=clone)


def test_help_lists_every_target(clone):
    listed = set(re.findall(r"^  make (\S+) +\S", succeed("make", "help", cwd=clone), re.MULTILINE))
    database = succeed("make", "--print-data-base", "help", cwd=clone)
    assert listed == set(re.search(r"^\.PHONY: (.*)", database, re.MULTILINE)[1].split())
    assert {"all", "run", "test", "bench", "install", "dist"} <= listed


def test_make_run_shows_the_first_lessons(clone):
    console = succeed("make", "run", cwd=clone)
    assert all(f"Lesson {name}" in console for name in ("layout", "frames", "null", "brk"))
    assert console.rstrip().endswith("cutaway: exit 0")


def test_a_pascal_compiler_that_does_not_start_costs_only_its_lesson(clone, tmp_path):
    compiler = tmp_path / "cutaway/i386/fp-compiler-0/usr/lib/i386-linux-gnu/fpc/0/ppc386"
    compiler.parent.mkdir(parents=True)
    succeed("sh", "-c", 'echo "int main() { return 3; }" | i686-linux-gnu-gcc -xc -o "$0" -',
            compiler)
    (clone / "build/root/home/pascal").unlink(missing_ok=True)
    said = succeed("make", "run", cwd=clone, XDG_CACHE_HOME=str(tmp_path))
    assert "does not start" in said and "without the Pascal lesson" in said
    assert "not installed" not in said and "Traceback" not in said and "***" not in said
    assert said.rstrip().endswith("cutaway: exit 0")


def test_all_but_the_image_works_without_grub(clone, tmp_path):
    (tmp_path / "bin").mkdir()
    for tool in Path("/usr/bin").iterdir():
        if not tool.name.startswith(("grub", "apt-get")):
            (tmp_path / "bin" / tool.name).symlink_to(tool)
    path = str(tmp_path / "bin")
    (clone / "build/cutaway.iso").unlink(missing_ok=True)
    assert succeed("make", "run", cwd=clone, PATH=path).rstrip().endswith("cutaway: exit 0")
    succeed("make", "install", f"PREFIX={tmp_path}/prefix", cwd=clone, PATH=path)
    assert not (clone / "build/cutaway.iso").exists()
    assert "optional grub-mkrescue" in succeed(tmp_path / "prefix/bin/cutaway", "doctor", PATH=path)
    with pytest.raises(AssertionError, match="grub-mkrescue is not installed"):
        succeed(clone / "cutaway", "iso", "-o", tmp_path / "x.iso", "null", PATH=path)


def test_the_kernel_built_by_clang_works(clone, tmp_path):
    """`make test CC=clang` runs every test on it. This is the main job and the lessons."""
    assert "kernel.elf" in rebuilt_by_make(clone, "CC=clang")
    assert b"clang version" in (clone / "build" / "kernel.elf").read_bytes()
    assert_does_the_main_job(clone / "cutaway", tmp_path)
    console = succeed("qemu-system-i386", "-nic", "none", "-display", "none", "-serial", "stdio",
                      "-no-reboot", "-kernel", "build/kernel.elf", "-initrd", "build/initrd.cpio",
                      "-append", "-- all", cwd=clone)
    assert console.rstrip().endswith("cutaway: exit 0"), console[-2000:]
