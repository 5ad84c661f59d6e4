"""The kernel with no host tool: booted by QEMU's -kernel and from a CD, read by serial port."""

import subprocess
from pathlib import Path

import pytest

from cutaway.base.paths import BUILD
from cutaway.toolchain import grub
from cutaway.toolchain.archive import write_archive
from support import PATIENCE, c_program, need_grub

pytestmark = pytest.mark.usefixtures("in_own_directory")

KERNEL = BUILD / "kernel.elf"
CHAIN = ("__attribute__((noipa)) int inner(int *p) { return *p; }\n"
         "__attribute__((noipa)) int middle(int *p) { return inner(p) + 1; }\n")


def pack(body, *flags, before=""):
    subprocess.run(["i686-linux-gnu-gcc", "-static", "-w", *flags, "-o", "prog",
                    c_program(body, before=before)], check=True)
    write_archive(Path("initrd"), {"/prog": Path("prog")})


def boot(*options):
    log = subprocess.run(["qemu-system-i386", "-nic", "none", "-display", "none", "-serial",
                          "stdio", "-no-reboot", *options], stdin=subprocess.DEVNULL,
                         capture_output=True, timeout=PATIENCE, check=True).stdout.decode()
    assert log.endswith("\r\n") and "\n" not in log.replace("\r\n", "")
    return log.lstrip().splitlines()


def boot_program(append="rdinit=/prog", *options):
    Path("kernel").unlink(missing_ok=True)
    Path("kernel").symlink_to(KERNEL)
    return boot("-kernel", "kernel", "-initrd", "initrd", "-append", append, *options)


@pytest.mark.parametrize("from_cd", [False, True])
def test_both_ways_of_booting(from_cd):
    pack('printf("%s %.1f", argv[1], sqrt(argc * 8)); return 7;', "-lm", "-ffast-math", "-O1")
    options = "quiet=unknown rdinit=/prog -- word"
    if from_cd:
        need_grub()
        grub.make_image(Path("cd.iso"), KERNEL, Path("initrd"), options)
    lines = boot("-cdrom", "cd.iso") if from_cd else boot_program(options)
    assert lines[-2:] == ["word 4.0", "cutaway: exit 7"]


@pytest.mark.parametrize("code, cause, marked", [
    ("*(int *)8 = 1;", "null-pointer", "00000008 nothing"),
    ("*(int *)0x20000000 = 1;", "wild-pointer", "20000000 nothing"),
    ("*(int *)0xc0100000 = 1;", "kernel-address", "kernel"),
    ('*(char *)"text" = 1;', "write-to-read-only", "r-- rodata"),
    ("main(argc, argv);", "stack-overflow", "nothing"),
])
def test_the_kernels_own_report(code, cause, marked):
    pack(code)
    lines = boot_program()
    assert lines[1] == f"cutaway: SIGSEGV in prog, process 1: {cause}"
    assert lines[2].startswith("cutaway: main ") and lines[-1] == "cutaway: signal SIGSEGV"
    [marker] = [line for line in lines if line.endswith("<-- the address")]
    assert f"{marked} <--" in " ".join(marker.split())
    assert all(line.startswith("cutaway: ") and len(line) < 80 for line in lines)
    assert len(lines) < 25


def callers(lines):
    return [line.split(" at 0x")[0].split()[-1] for line in lines if " at 0x" in line]


def test_backtrace_by_frame_pointers():
    pack("middle(0);", before=CHAIN)
    assert callers(boot_program()) == ["inner", "middle", "main"]


@pytest.mark.parametrize("code, flags",
                         [("return middle(0) + 1;", ["-O2"]), ("puts(argv[1]);", [])])
def test_no_chain_is_invented_without_frame_pointers(code, flags):
    pack(code, *flags, before=CHAIN)
    lines = boot_program()
    assert len(callers(lines)) == 1 and "no frame pointer" in "".join(lines)


def test_what_keeps_the_kernel_from_starting_is_said():
    pack("")
    assert "not in the archive" in boot_program("rdinit=/absent")[-1]
    assert "CPU is too old" in boot_program("rdinit=/prog", "-cpu", "486")[-1]
    assert "archive" in boot("-kernel", "kernel")[-1]
    Path("initrd").write_bytes(Path("initrd").read_bytes()[:5000])
    assert "archive is damaged" in boot_program()[-1]
