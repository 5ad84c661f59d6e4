"""--faults, GDB's commands, reports and core files, while pages are on the disk."""

import re
import subprocess

import pytest

from cutaway.running.gdb_launch import gdb_name
from debug.driving import debug
from support import c_program, cutaway, run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")

PAGES = "static int pages[4][1024] __attribute__((aligned(4096)));\nstatic void look(void) {}\n"


def test_faults_shows_a_page_leave_and_return():
    program = c_program(r"""mlockall(MCL_CURRENT);
        volatile char *a = mmap((void *)0x50000000, 8192, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        a[0] = 1; a[4096]; a[0]; a[4096];""")
    lines = [re.sub(r", eip \w+", "", line) for line in cutaway(
        "run", "--frames", 1, "--faults", program).stderr.splitlines() if " 0x5000" in line]
    frame, slot = re.search(r"frame (\w+): dirty, written to slot (\d+)", lines[1]).groups()
    assert lines == [
        f"page fault at 0x50000000 (write, mapping): zero-fill, frame {frame}",
        f"evicted page 0x50000000 (mapping) from frame {frame}: dirty, written to slot {slot}",
        f"page fault at 0x50001000 (read, mapping): zero-fill, frame {frame}",
        f"evicted page 0x50001000 (mapping) from frame {frame}: clean, and still all zeros",
        f"page fault at 0x50000000 (read, mapping): swapped in from slot {slot}, frame {frame}",
        f"evicted page 0x50000000 (mapping) from frame {frame}: clean, already in slot {slot}",
        f"page fault at 0x50001000 (read, mapping): zero-fill, frame {frame}"]


@pytest.mark.parametrize("options", [["--swap", "4"], ["--swap", "4", "--kernel"]],
                         ids=["program", "kernel"])
def test_gdb_shows_a_swapped_out_page_and_leaves_it_there(options):
    program = c_program("pages[1][0] = 41; madvise(pages, sizeof pages, 21); look(); getppid();",
                        before=PAGES)
    if "--kernel" in options:
        said = "".join(debug(program, "break sys_getppid", "continue", "vmmap", options=options))
    else:
        said = "".join(debug(
            program, "break look", "continue", "print pages[1][0]", "whereis &pages[1]",
            "pagewalk &pages[1]", "vmmap", "print pages[1][0] = 42",
            "print (int) madvise(pages, sizeof pages, 21), pages[1][0] + 1", options=options))
        assert "$1 = 41" in said and "$3 = 43" in said and "on a page that is swapped out" in said
        assert re.search(r"not present, swapped out\n  the page +in slot \d+ of the swap", said)
    assert re.search(r"bss +\d of \d +\(1 swapped out\)", said)


def test_a_report_and_a_core_file_read_from_the_disk(tmp_path):
    program = c_program("static int *lost[2048]; lost[1500] = (int *)8; pages[2][0] = 77;\n"
                        "int *p = lost[1500]; for (int i = 0; i < 4; i++) pages[i % 2][0]++;\n"
                        "*p = pages[3][0]; look();", before=PAGES)
    plain = cutaway("run", program)
    swapped = run_with_json(tmp_path, "--frames", 1, "--core", "core", program)
    assert set(plain.stderr.splitlines()) < set(swapped.stderr.splitlines())
    assert swapped.report["swap"]["reads"] > 0
    assert "= 77" in subprocess.check_output(
        [gdb_name(), "-batch", "-ex", "print pages[2][0]", "core.program", "core"], text=True)


def test_check_finds_the_same_with_few_frames():
    program = c_program("int *p = malloc(8); free(p); return *p;")
    plain, swapped = (cutaway("run", "--check", *more, program) for more in ([], ["--frames", 6]))
    assert plain.returncode == swapped.returncode != 0 and plain.stderr == swapped.stderr
