"""--faults, and GDB's views of the kernel."""

import re
from pathlib import Path

import pytest

from debug.driving import debug
from support import c_program, cutaway

pytestmark = pytest.mark.usefixtures("in_own_directory")

CHILD_WRITES = Path(__file__).with_name("child_writes.c")
AT_THE_COPY = "break child", "continue", "break cow_unshare_page", "continue"
FAULT = re.compile(
    r"(?:\[pid (\d+)\] )?page fault at 0x(\w{8}) \((.*?), (.*?), eip 0x\w{8}\): (.*)")


def faults_at(result):
    """What the log says of the page whose address the program has printed."""
    page = int(result.stdout.split()[0], 16) // 4096
    return [(fault[3], fault[4], re.sub(r", frame 0x\w+", "", fault[5]))
            for fault in FAULT.finditer(result.stderr) if int(fault[2], 16) // 4096 == page]


@pytest.mark.parametrize("steps, expected", [
    ("p[0] = 1;", [("write", "mapping", "zero-fill")]),
    ("(void)p[0]; p[0] = 1; p[1] = 2;",
     [("read", "mapping", "shared zero page"), ("write", "mapping", "zero-fill")]),
    ("p[0] = 1; if (!fork()) { p[0] = 2; _exit(0); } wait(0); p[0] = 3;",
     [("write", "mapping", "zero-fill"), ("write", "mapping", "copy-on-write"),
      ("write", "mapping", "made writable, with no copy")]),
    ("syscall(SYS_getcwd, p, 100);", [("write by the kernel", "mapping", "zero-fill")]),
])
def test_faults_says_what_was_done(steps, expected):
    result = cutaway("run", "--faults", c_program(f"""
        volatile char *p = mmap((void *)0x50000000, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        printf("%p\\n", (void *)p); fflush(stdout); {steps}"""))
    assert result.returncode == 0 and faults_at(result) == expected


def test_faults_logs_as_many_as_the_kernel_counts():
    result = cutaway("run", "--faults", "--static", c_program("""
        struct rusage usage;
        char line[32];
        for (int i = 0; i < 2; i++) {
            getrusage(RUSAGE_SELF, &usage);
            if (write(2, line, sprintf(line, "counted %ld\\n", usage.ru_minflt)) < 0)
                return 1;
        }"""))
    before, _, count = result.stderr.rpartition("counted ")
    by_program = [each for each in FAULT.finditer(before) if "by the kernel" not in each[3]]
    assert len(by_program) == int(count.split()[0]) > 10


def test_faults_logs_a_refusal_and_reaches_the_serial_log():
    result = cutaway("run", "--faults", "--serial-log", "log", c_program("*(volatile int *)4 = 1;"))
    [line] = re.findall(r"^page fault at 0x00000004 \(write.*nothing is mapped.*", result.stderr,
                        re.MULTILINE)
    assert f"cutaway: {line}\n" in Path("log").read_text()


def test_every_argument_of_a_copy_on_write_fault_can_be_read():
    *_, backtrace, locals_ = debug(CHILD_WRITES, *AT_THE_COPY, "backtrace", "backtrace full",
                                   options=["--kernel"])
    assert re.search(r"fault_resolve \(space=0x\w+, address=0x0804\w000, access=ACCESS_WRITE\)"
                     r".*<trap: page fault>.* child \(\)", backtrace, re.DOTALL)
    assert "optimized out" not in backtrace + locals_


def test_pagewalk_takes_the_value_of_a_vaddr_t():
    *_, of_variable, of_number = debug(
        CHILD_WRITES, *AT_THE_COPY, "pagewalk page", "pagewalk page + 0", options=["--kernel"])
    assert of_variable == of_number and "kernel's 1 GB" not in of_variable


def test_processes_and_ram_show_a_page_shared_and_then_copied():
    *_, processes, walk, before, _, after, totals = debug(
        CHILD_WRITES, *AT_THE_COPY, "next 2", "set $frame = frame", "processes", "pagewalk &shared",
        "ram $frame", "finish", "ram $frame", "ram",
        options=["--kernel"])
    assert re.search(r"^ +2 +- +child_writes +sleeping .* wait", processes, re.MULTILINE)
    assert re.search(r"^\* +3 +2 +child_writes +running", processes, re.MULTILINE)
    page, physical = walk[:10], re.search(r"page frame +at physical (0x\w+)", walk)[1]
    users = [f"  process {pid} (child_writes): data, the page at {page}" for pid in (2, 3)]
    heading = f"The frame at physical {physical} is in use, and its record counts"
    assert before.splitlines() == [f"{heading} 2 users.", *users]
    assert after.splitlines() == [f"{heading} 1 user.", users[0]]
    assert re.search(r"\d+ +\d+ +/lib/libc.so.6", totals) and "allocated at" not in totals


def test_ram_finds_as_many_uses_of_each_frame_as_its_record_counts():
    source = c_program("""
        int ends[2];
        char *shared = mmap(0, 8192, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        FILE *nameless = tmpfile();
        shared[0] = pipe(ends) + write(ends[1], "x", 1) + write(fileno(nameless), "x", 1);
        if (!fork())
            _exit(0);
        if (!fork())
            pause();
        usleep(100000);
        syscall(SYS_getppid);""")
    check = ("python from cutaway.model.kernel.census import physical_frames; "
             "from cutaway.in_gdb.target import kernel; f = lambda: physical_frames(kernel()); "
             "print([x for x in f() if x.state != 'reserved' and x.users != len(x.uses)], "
             "sum(x.state == 'free' for x in f()) - int(gdb.parse_and_eval('frames_free')))")
    *_, processes, totals, wrong = debug(Path(source), "break sys_getppid", "continue", "processes",
                                         "ram", check, options=["--kernel"])
    assert wrong.strip() == "[] 0" and "zombie" in processes and "getppid" in processes
    assert "pipes" in totals and "nameless file" in totals and "allocated at" not in totals


def test_the_views_refuse_what_they_cannot_show():
    _, processes, early, _, _, beyond = debug(
        CHILD_WRITES, "processes", "ram", "break child", "continue", "ram $esp",
        options=["--kernel"])
    assert "no process yet" in processes and "has not started" in early
    assert "use pagewalk first" in beyond
