"""Boots one initramfs on Linux 6.1 i686 and on Cutaway, and collects what its jobs print."""

import fcntl
import hashlib
import re
import stat
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import pytest

from cutaway.base.paths import BUILD, ROOT
from cutaway.toolchain import i386_packages

HERE = Path(__file__).parent
CROSS_LIBRARIES = Path("/usr/i686-linux-gnu/lib")
PRODUCTS = BUILD / "tests"
PATIENCE = 600  # seconds; only a hung kernel comes near it

# These give Linux Cutaway's addresses and page size, and keep its messages off the console.
LINUX_OPTIONS = (
    "console=ttyS0 loglevel=0 panic=-1 norandmaps sysctl.vm.legacy_va_layout=1 vdso=0 "
    "mitigations=off transparent_hugepage=never cryptomgr.notests"
)


@dataclass(frozen=True)
class Kernel:
    name: str
    image: Path
    options: str = ""
    qemu_options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Link:
    """In an archive's files, a symbolic link."""

    target: str


@dataclass
class Result:
    """What one job did. The status is in wait's form, or None if the machine stopped first."""

    output: list[str] = field(default_factory=list)
    status: int | None = None
    frames_lost: int = 0
    kernel_lines: list[str] = field(default_factory=list)


def packages(*names):
    """Returns the root of the unpacked i386 packages, or skips the test, naming them."""
    try:
        return i386_packages.unpack(*names)
    except i386_packages.PackagesUnavailable as error:
        pytest.skip(str(error))


def linux():
    images = list(packages("linux-image-686+").glob("boot/vmlinuz-6.1.*"))
    if not images:
        pytest.skip("this distribution's linux-image-686 is not Linux 6.1")
    return Kernel("Linux", images[0], LINUX_OPTIONS)


def cutaway(options=""):
    return Kernel("Cutaway", BUILD / "kernel.elf", options)


def remembered(inputs, make):
    """Returns the file that MAKE(path) writes, made only once for the same INPUTS (bytes)."""
    digest = hashlib.sha256(b"".join(hashlib.sha256(item).digest() for item in inputs))
    product = PRODUCTS / digest.hexdigest()[:24]
    PRODUCTS.mkdir(parents=True, exist_ok=True)
    with open(product.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not product.exists():
            make(product.with_suffix(".part"))
            product.with_suffix(".part").rename(product)
    return product


def build(*sources, flags=("-static", "-no-pie")):
    """Compiles C or C++ for i386, and returns the binary's path."""
    compiler = "i686-linux-gnu-g++" if sources[0].suffix == ".cpp" else "i686-linux-gnu-gcc"
    command = [compiler, "-O1", "-Wall", "-Wextra", f"-I{ROOT}", *map(str, sources)]
    command += flags
    headers = [*sorted(HERE.glob("*.h")), *sorted(HERE.parent.glob("hostile/*.h"))]
    inputs = [" ".join(command).encode(), *(path.read_bytes() for path in (*sources, *headers))]
    return remembered(inputs, lambda path: subprocess.run([*command, "-o", path], check=True))


def build_cases(source):
    """Compiles a file of cases (see case.h)."""
    support = build(HERE / "case.c", flags=("-c", "-fno-pie"))
    # Cases pass null pointers and impossible sizes on purpose.
    quiet = [f"-Wno-{name}" for name in ("nonnull", "stringop-overflow", "stringop-overread")]
    return build(source, support, flags=("-static", "-fno-pie", "-no-pie", "-lm", *quiet))


def case_names(source):
    return re.findall(r"^CASE\((\w+)\)", source.read_text(), re.MULTILINE)


def libraries(*names):
    """Returns the files that a dynamic program needs: ld.so, libc and the libraries named."""
    wanted = ("ld-linux.so.2", "libc.so.6", *names)
    return {f"/lib/{name}": CROSS_LIBRARIES / name for name in wanted}


def cpio(files):
    """Packs {guest path: host path, bytes or Link} as a newc archive, all owned by uid 1000."""
    directories = {parent for name in files for parent in PurePosixPath(name).parents[:-1]}
    entries = [(str(name), stat.S_IFDIR | 0o755, b"") for name in sorted(directories)]
    for name, content in files.items():
        if isinstance(content, Link):
            entries.append((name, stat.S_IFLNK | 0o777, content.target.encode()))
        else:
            data = content if isinstance(content, bytes) else content.read_bytes()
            entries.append((name, stat.S_IFREG | 0o755, data))

    archive = bytearray()
    for inode, (name, mode, data) in enumerate([*entries, ("TRAILER!!!", 0, b"")], 1):
        path = name.lstrip("/").encode() + b"\0"
        fields = (inode, mode, 1000, 1000, 1, 0, len(data), 0, 0, 0, 0, len(path), 0)
        for piece in (b"070701" + b"".join(b"%08X" % value for value in fields) + path, data):
            archive += piece + bytes(-len(piece) % 4)
    return bytes(archive)


def initramfs(files, jobs=None):
    """Returns an archive of FILES whose /init (runner.c) runs JOBS, given as {name: command}."""
    listing = "".join("\0".join([name, *command, "", ""]) for name, command in (jobs or {}).items())
    return cpio({"/init": build(HERE / "runner.c"), "/jobs": listing.encode(), **files})


def qemu_command(kernel, arguments=(), memory=256, icount=2):
    """The command that boots KERNEL with the file "initrd" of the current directory.

    With ICOUNT, an instruction takes 2**ICOUNT ns and idle time takes none, so what the guest sees
    does not depend on how busy the host is. With None, the guest runs in real time.
    """
    command = ["qemu-system-i386", "-nic", "none", "-display", "none", "-serial", "stdio"]
    command += ["-no-reboot", "-m", str(memory), "-kernel", str(kernel.image), "-initrd", "initrd"]
    command += ["-append", " ".join([kernel.options, "rdinit=/init", "--", *arguments])]
    command += kernel.qemu_options
    return command + ([] if icount is None else ["-icount", f"shift={icount},sleep=off"])


def boot(kernel, archive, arguments=(), **machine):
    """Boots KERNEL with ARCHIVE until it stops, and returns the console's text."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "initrd").write_bytes(archive)
        command = qemu_command(kernel, arguments, **machine)
        try:
            console = subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL,
                                     capture_output=True, timeout=PATIENCE, check=True).stdout
        except subprocess.TimeoutExpired as hang:
            pytest.fail(f"{kernel.name} hung after:\n{(hang.stdout or b'')[-2000:]!r}")
    return console.decode(errors="backslashreplace").replace("\r\n", "\n")


def results_in(console):
    """Splits what runner.c printed into {job name: Result}."""
    results = {}
    result = Result()
    for line in console.split("\n"):
        if line.startswith("@begin "):
            result = results[line.removeprefix("@begin ")] = Result()
        elif line.startswith("@end "):
            result.status, result.frames_lost = map(int, line.split()[1:])
        elif line.startswith("|"):
            result.output.append(line[1:])
        elif line.startswith("cutaway: "):
            result.kernel_lines.append(line)
    return results


def run_on_cutaway(archive, prefixes=(), options="", **machine):
    """Runs the jobs whose names start with one of PREFIXES, or all, and returns their results."""
    console = boot(cutaway(options), archive, prefixes, **machine)
    assert console.endswith("@done\ncutaway: exit 0\n"), console[-3000:]
    return results_in(console)


def run_on_linux(archive, **machine):
    """Runs every job. Linux is slow to boot, so its answers for an identical archive are kept."""
    kernel = linux()

    def ask(path):
        console = boot(kernel, archive, **machine)
        assert "\n@done\n" in console, console[-3000:]
        path.write_text(console)

    command = " ".join(qemu_command(kernel, **machine)).encode()
    return results_in(remembered([command, kernel.image.read_bytes(), archive], ask).read_text())


def assert_sound(result):
    """The job ran to its end, and none of its own checks failed."""
    transcript = "\n".join(result.output[-30:] + result.kernel_lines[-30:])
    assert not [line for line in result.output if line.startswith("FAILED")], transcript
    assert result.status == 0, transcript


def assert_same(on_cutaway, on_linux):
    assert_sound(on_linux)
    assert on_cutaway.output == on_linux.output
    assert on_cutaway.status == on_linux.status
    assert on_cutaway.frames_lost == 0
