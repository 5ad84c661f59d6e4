"""How long a user waits: for the machine to boot, for a run, and for a crash report."""

import subprocess
import tempfile
import time
from pathlib import Path

from bench.measuring import HERE, against, medians, milliseconds, static, table, timed
from cutaway.machine import qemu
from cutaway.toolchain import rebuild
from linux import harness
from support import PATIENCE, cutaway

FIRMWARES = {
    "qboot, as `cutaway run` does": qemu.QEMU,
    "SeaBIOS, QEMU's default": ["qemu-system-i386", "-nic", "none", "-display", "none",
                                "-no-reboot"],
}
HEADING = ["Cutaway", "Beside", "Ratio", "Target", "Result"]


def _row(name, ours, theirs, limit):
    return [name, milliseconds(ours), milliseconds(theirs), *against(ours / theirs, limit)]


def _write_hello(directory):
    Path(directory, "initrd").write_bytes(harness.cpio({"/init": static("hello")}))


def boot():
    def power_on(command, files, expected):
        console = subprocess.run([*command, "-m", "256", "-serial", "stdio", *files],
                                 cwd=directory, stdin=subprocess.DEVNULL, capture_output=True,
                                 timeout=PATIENCE, check=True).stdout
        assert console.endswith(expected), console

    rows = []
    with tempfile.TemporaryDirectory() as directory:
        _write_hello(directory)
        subprocess.run(["nasm", "-o", f"{directory}/empty", HERE / "empty_kernel.asm"], check=True)
        ours = ["-kernel", rebuild.kernel(), "-initrd", "initrd"]
        greeting = b"hello\r\ncutaway: exit 0\r\n"
        for name, command in FIRMWARES.items():
            times = medians(21, timed(lambda: power_on(command, ours, greeting)),
                            timed(lambda: power_on(command, ["-kernel", "empty"], b"")))
            rows.append(_row(name, *times, "2"))
    return table(["Firmware", "Static hello", "Empty kernel", "Ratio", "Target", "Result"], rows)


def _linux_to_hello():
    """The clock stops at the greeting, so Linux is charged for no shutdown, nor for compiling."""
    command = harness.qemu_command(harness.linux(), icount=None)
    with tempfile.TemporaryDirectory() as directory:
        _write_hello(directory)
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=directory, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as linux:
            greeted = b"hello\r\n" in linux.stdout
            seconds = time.perf_counter() - start
            linux.kill()
    assert greeted, "Linux never said hello"
    return seconds


def _hello():
    result = cutaway("run", HERE / "hello.c")
    assert (result.returncode, result.stdout) == (0, "hello\n"), result.stderr


def _crash():
    result = cutaway("run", HERE / "crash.c")
    assert result.returncode == 139 and "last->next = node" in result.stderr, result.stderr


def run():
    def thrice(action):
        return lambda: medians(3, timed(action))[0]

    hello, crash, linux = medians(5, thrice(_hello), thrice(_crash), _linux_to_hello)
    return table(["Wall time", *HEADING], [
        _row("`cutaway run hello.c`, beside Linux's boot to hello", hello, linux, "1/15"),
        _row("`cutaway run crash.c`, beside `cutaway run hello.c`", crash, hello, "1.8"),
    ])


def reports():
    """A report's cost must follow neither the size of the heap nor that of the program."""
    def running(status, says, *words):
        def action():
            result = cutaway("run", *words)
            assert result.returncode == status and says in result.stderr, result.stderr
        return timed(action)

    with tempfile.TemporaryDirectory() as directory:
        source, large = Path(directory, "large.c"), Path(directory, "large")
        source.write_text("".join(
            f"int global{n} = {n};\nint function{n}(int *p) {{ return *p + global{n}; }}\n"
            for n in range(1000)) + "int main(int argc, char **argv)\n"
            "{ return function999(argv[1] ? 0 : &argc) < 0; }\n")
        subprocess.run(["i686-linux-gnu-gcc", "-g", "-o", large, source], check=True)
        pairs = {
            "a crash with a million heap blocks, beside a thousand": ("4", *(
                running(139, "p = NULL", HERE / "long_list.c", "--", count)
                for count in (10**6, 1000))),
            "a crash among 1,000 functions and globals, beside their exit": (
                "3", running(139, "global999 = 999", large, "--", "crash"), running(0, "", large)),
            "a crash in C++, beside the same program's exit": (
                "1.7", running(139, "marks = {4, 5}", HERE / "crash.cpp", "--", "crash"),
                running(0, "", HERE / "crash.cpp")),
        }
        return table(["Wall time", *HEADING], [_row(name, *medians(7, ours, theirs), limit)
                                               for name, (limit, ours, theirs) in pairs.items()])
