"""10 MB in through standard input and back through standard output."""

import random
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from bench.measuring import medians, milliseconds, static, table, timed
from cutaway.machine.qemu import LINK_DEVICES
from linux import harness
from support import PATIENCE, cutaway

SIZE = 10_000_000
MODULES = ["virtio_ring", "virtio", "virtio_pci_legacy_dev", "virtio_pci_modern_dev", "virtio_pci",
           "virtio_console"]


def _through_cutaway(data):
    result = cutaway("run", static("copy"), input=data, text=False)
    assert result.returncode == 0 and result.stdout == data, "Cutaway changed the bytes"


@contextmanager
def _copying_linux():
    """Boots Linux into the same program on the same device, and gives a function to feed it."""
    kernel = harness.linux()
    modules = {f"/{name}": next(kernel.image.parents[1].rglob(f"{name}.ko")) for name in MODULES}
    ours, theirs = socket.socketpair()
    ours.settimeout(PATIENCE)
    command = [*harness.qemu_command(kernel, modules, icount=None),
               "-chardev", f"socket,id=link,fd={theirs.fileno()}", *LINK_DEVICES]

    def through(data):
        threading.Thread(target=ours.sendall, args=[data], daemon=True).start()
        assert answers.read(len(data)) == data, "Linux changed the bytes"

    with tempfile.TemporaryDirectory() as directory, ours, ours.makefile("rb") as answers:
        Path(directory, "initrd").write_bytes(
            harness.cpio({"/init": static("linux_port"), "/copy": static("copy"), **modules}))
        with subprocess.Popen(command, cwd=directory, pass_fds=[theirs.fileno()],
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as qemu:
            theirs.close()
            try:
                assert answers.read(1) == b"!", qemu.stdout.read().decode(errors="replace")
                yield through
            finally:
                qemu.kill()


def streams():
    data = random.Random(0).randbytes(SIZE)
    with _copying_linux() as through_linux:
        full, empty, theirs = medians(5, timed(lambda: _through_cutaway(data)),
                                      timed(lambda: _through_cutaway(b"")),
                                      timed(lambda: through_linux(data)))
    return table(["10 MB in and out, intact", "Time", "MB/s", "Time over Linux's"],
                 [[name, milliseconds(time), f"{SIZE / 1e6 / time:.1f}", f"{time / theirs:.2f}"]
                  for name, time in [("Cutaway", full - empty), ("Linux", theirs)]])
