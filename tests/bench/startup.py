"""How long a user waits: for the machine to boot, for a run, and for a crash report."""

import subprocess
import tempfile
import time
from pathlib import Path

from bench.measuring import HERE, against, medians, milliseconds, static, table, timed
from cutaway import machine, rebuild
from linux import harness
from support import PATIENCE, cutaway

FIRMWARES = {
    "qboot, as `cutaway run` does": machine.QEMU,
    "SeaBIOS, QEMU's default": ["qemu-system-i386", "-nic", "none", "-display", "none",
                                "-no-reboot"],
}
HEADING = ["Cutaway", "Beside", "Ratio", "Target", "Result"]


def _row(name, ours, theirs, limit):
    return [name, milliseconds(ours), milliseconds(theirs), *against(ours / theirs, limit)]


def _write_hello(directory):
    Path(directory, "initrd").write_bytes(harness.cpio({"/init": static("hello")}))


def boot():
    def power_on(qemu, files, expected):
        console = subprocess.run([*qemu, "-m", "256", "-serial", "stdio", *files], cwd=directory,
                                 stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE,
                                 check=True).stdout
        assert console.endswith(expected), console

    rows = []
    with tempfile.TemporaryDirectory() as directory:
        _write_hello(directory)
        subprocess.run(["nasm", "-o", f"{directory}/empty", HERE / "empty_kernel.asm"], check=True)
        ours = ["-kernel", rebuild.kernel(), "-initrd", "initrd"]
        greeting = b"hello\r\ncutaway: exit 0\r\n"
        for name, qemu in FIRMWARES.items():
            times = medians(21, timed(lambda: power_on(qemu, ours, greeting)),
                            timed(lambda: power_on(qemu, ["-kernel", "empty"], b"")))
            rows.append(_row(name, *times, "2"))
    return table(["Firmware", "Static hello", "Empty kernel", "Ratio", "Target", "Result"], rows)


def _linux_to_hello():
    """The clock stops at the greeting, so Linux is charged for no shutdown, nor for compiling."""
    command = harness.qemu_command(harness.linux(), icount=None)
    with tempfile.TemporaryDirectory() as directory:
        _write_hello(directory)
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=directory, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as qemu:
            greeted = b"hello\r\n" in qemu.stdout
            seconds = time.perf_counter() - start
            qemu.kill()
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
        _row("`cutaway run crash.c`, beside `cutaway run hello.c`", crash, hello, "3"),
    ])
