"""The machine under a run: its clock, and what the user hears when it cannot start."""

import json
import re
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from cutaway.base.errors import CutawayError
from cutaway.base.options import Options
from cutaway.machine import qemu
from cutaway.running.runner import run
from cutaway.toolchain import rebuild
from support import c_program

pytestmark = pytest.mark.usefixtures("in_own_directory")

UD2 = b"\x0f\x0b"


def test_a_panic_before_the_link_is_up_reaches_the_user(monkeypatch, capfd):
    with rebuild.kernel().open("rb") as file:
        elf = ELFFile(file)
        [symbol] = elf.get_section_by_name(".symtab").get_symbol_by_name("virtio_port_open")
        [offset] = elf.address_offsets(symbol["st_value"])
    image = rebuild.kernel().read_bytes()
    Path("kernel").write_bytes(image[:offset] + UD2 + image[offset + len(UD2):])
    monkeypatch.setattr(rebuild, "kernel", lambda is_checking: Path("kernel").absolute())

    outcome = run([c_program("")], [], Options(json=Path("r.json"), serial_log=Path("log")))
    reason = f"exception 6 at eip 0x{symbol['st_value']:08x}"
    assert (outcome.exit_code, json.loads(Path("r.json").read_text())["outcome"]) == (125, "panic")
    assert f"cutaway: panic: {reason}" in capfd.readouterr().err
    assert re.search(rf"panic: {reason}.*\n.*backtrace.*\ncutaway:   0xc0", Path("log").read_text())


def test_so_does_a_refusal_to_start(monkeypatch):
    monkeypatch.setattr(qemu, "write_archive", lambda path, files: path.write_bytes(b""))
    with pytest.raises(CutawayError, match="the archive is empty"):
        run([c_program("")], [], Options())


def test_the_clock_keeps_time_in_long_system_calls():
    """The machine counts an instruction as a nanosecond, and rdtsc counts instructions."""
    source = c_program("""
        struct timespec a, b;
        clock_gettime(CLOCK_MONOTONIC, &a);
        long long first = __builtin_ia32_rdtsc();
        for (int i = 0; i < 4; i++)
            munmap(mmap(0, 64 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
                   64 << 20);
        long long passed = __builtin_ia32_rdtsc() - first;
        clock_gettime(CLOCK_MONOTONIC, &b);
        long long told = (b.tv_sec - a.tv_sec) * 1000000000LL + b.tv_nsec - a.tv_nsec;
        return passed < 50000000 ? 255 : llabs(told - passed) * 1000 / passed > 2;
        """, before="#include <time.h>\n")
    assert run([source], [], Options(), qemu_options=qemu.COUNT_INSTRUCTIONS).exit_code == 0
