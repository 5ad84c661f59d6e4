"""Programs that need more memory than the machine has, and disks that fail."""

import errno
import re
import subprocess
from pathlib import Path

import pytest

from cutaway.base.errors import CutawayError
from cutaway.base.options import Options
from cutaway.machine import qemu
from cutaway.machine.streams import Streams
from cutaway.running.runner import run
from linux import debian, harness
from support import CUTAWAY, c_program, cutaway, run_with_json, wait_until

pytestmark = pytest.mark.usefixtures("in_own_directory")

LARGE = Path(__file__).with_name("large.c")
PAGES = 2048  # that it uses
SMALL_MACHINE = "--static", "--mem", 7


@pytest.mark.parametrize("job, policy", [
    ("fork", "clock"), ("shared", "aging"), ("remap", "fifo"), ("threads", "clock"),
    ("calls", "fifo"), ("locked", "aging")])
def test_a_program_larger_than_ram(job, policy):
    """The checking kernel also looks for leaked frames."""
    result = cutaway("run", *SMALL_MACHINE, "--swap", 24, "--replace", policy, "--check-kernel",
                     LARGE, "--", job)
    assert (result.returncode, result.stdout) == (0, "right\n"), result.stderr


def test_a_clean_page_is_not_written_twice(tmp_path):
    result = run_with_json(tmp_path, *SMALL_MACHINE, "--swap", 24, LARGE, "--", "reading")
    counts = result.report["swap"]
    assert (counts["policy"], counts["frames"]) == ("clock", None)
    assert PAGES <= counts["writes"] < PAGES + 30 and counts["reads"] >= 2 * PAGES
    assert counts["evictions"] > counts["reads"] and counts["faults"] > counts["evictions"]


def test_without_the_option_nothing_is_swapped(tmp_path):
    program = c_program("static char a[4096] __attribute__((aligned(4096))); unsigned char in; "
                        "a[0] = 1; madvise(a, 4096, 21); mincore(a, 4096, &in); return in;")
    result = run_with_json(tmp_path, program)
    assert result.returncode == 1 and "swap" not in result.report
    assert cutaway("run", "--swap", 1, program).returncode == 0


@pytest.mark.parametrize("limit", [("--mem", 7), ("--frames", 20)], ids=["ram", "frames"])
def test_a_full_disk_ends_in_out_of_memory(tmp_path, limit):
    program = c_program("for (;;) *(char *)malloc(4000) = 1;")
    result = run_with_json(tmp_path, "--static", *limit, "--swap", 2, "--check-kernel", program)
    assert result.report["fault"]["cause"] == "out-of-memory"
    assert "The swap disk of 2 MB was full" in result.stderr and "program.c:2" in result.stderr


def test_the_largest_process_is_killed_and_the_others_go_on():
    program = c_program("int status; if (!fork()) for (;;) *(char *)malloc(4000) = 1; "
                        'wait(&status); printf("%d", status);')
    result = cutaway("run", *SMALL_MACHINE, "--swap", 2, program)
    assert (result.returncode, result.stdout) == (0, "9")


def test_a_program_goes_on_when_the_kernel_has_taken_all_the_ram():
    program = c_program("while (mmap(0, 1, 0, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {}"
                        "return errno;")
    assert cutaway("run", *SMALL_MACHINE, "--swap", 4, program).returncode == errno.ENOMEM


def test_a_timeout_ends_one_call_that_would_swap_for_minutes(tmp_path):
    program = c_program("for (;;) mmap(0, 1500 << 20, PROT_READ | PROT_WRITE, "
                        "MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);")
    result = run_with_json(tmp_path, "--mem", 32, "--swap", 2000, "--timeout", 2, program)
    assert result.returncode == 124 and "kernel_fault" not in result.report


def test_an_image_refuses_the_options():
    result = cutaway("iso", "--frames", 20, "-o", "a.iso", c_program(""))
    assert result.returncode == 125 and "need a swap disk" in result.stderr


def test_a_seed_gives_the_same_run_however_slow_the_disk(tmp_path):
    first, second = (run_with_json(tmp_path, "--static", "--frames", 1700, "--schedule", 5, LARGE,
                                   "--", "threads").report for _ in range(2))
    assert first == second and first["swap"]["reads"] > 0


def test_an_instruction_that_needs_more_pages_than_the_limit_gets_them():
    program = c_program("""static char a[5][4096] __attribute__((aligned(4096)));
        char *from = a[1] - 2, *to = a[3] - 2; *(int *)from = 0x01020304;
        __asm__ volatile("movsl" : "+S"(from), "+D"(to) : : "memory"); return a[3][1];""")
    assert cutaway("run", "--static", "--frames", 1, program).returncode == 1


@pytest.mark.parametrize("kind, words", [("write", "was written"), ("read", "was read")])
def test_a_disk_error_is_reported(monkeypatch, kind, words):
    """QEMU's blkdebug driver makes every transfer of one sector fail."""
    def failing_disk(directory, megabytes):
        (directory / "rules").write_text(
            f'[inject-error]\nevent = "none"\niotype = "{kind}"\nerrno = "5"\nsector = "80"\n')
        flag, drive = usual_disk(directory, megabytes)
        return [flag, drive.replace("file=", "file=blkdebug:rules:")]

    usual_disk = qemu.swap_disk
    monkeypatch.setattr(qemu, "swap_disk", failing_disk)
    with open("/dev/null", "r+") as nothing, pytest.raises(CutawayError) as error:
        run([LARGE], ["reading"], Options(static=True, frames=100),
            Streams(*[nothing.fileno()] * 3))
    assert f"the swap disk reported an error when slot 10 {words}" in str(error.value)


def test_the_kernel_does_not_poll_a_slow_disk(monkeypatch, tmp_path):
    """Polling would use the host's CPU, which `grade` limits. A busy host makes the disk slow."""
    def slow_disk(directory, megabytes):
        flag, drive = usual_disk(directory, megabytes)
        return [flag, f"{drive},throttling.iops-total=100", "-D", str(tmp_path / "ports"),
                "-d", "trace:ide_ioport_read,trace:ide_ioport_write"]

    usual_disk = qemu.swap_disk
    monkeypatch.setattr(qemu, "swap_disk", slow_disk)
    program = c_program("""static char a[30][4096]; memset(a, 1, sizeof a);
        return memchr(a, 0, sizeof a) != NULL;""")
    with open("/dev/null", "r+") as nothing:
        run([program], [], Options(static=True, frames=10), Streams(*[nothing.fileno()] * 3))
    ports = (tmp_path / "ports").read_text()
    assert 50 < ports.count("(Command)") < ports.count("(Status)") < 10 * ports.count("(Command)")


def test_a_disk_that_returns_other_data_is_noticed():
    program = c_program("static char a[9][4096]; memset(a, 1, sizeof a); puts(\"ready\"); "
                        "fflush(stdout); getchar(); return a[1][0] + a[2][0];")
    with subprocess.Popen([CUTAWAY, "run", "--frames", "6", "--swap", "1", program], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as command:
        assert command.stdout.readline() == "ready\n"
        with wait_until(lambda: next(Path("tmp").rglob(qemu.SWAP_DISK), None)).open("r+b") as disk:
            disk.write(bytes(1 << 20))
        assert "the swap disk is damaged" in command.communicate("\n")[1]
        assert command.returncode == 125


@pytest.mark.parametrize("has_disk, words", [(False, "there is no ATA disk"), (True, "mkswap")])
def test_only_a_disk_that_was_made_for_it_is_used(tmp_path, has_disk, words):
    disk = tmp_path / "homework.img"
    disk.write_bytes(b"homework" * 100_000)
    drive = ("-drive", f"file={disk},format=raw,if=ide") * has_disk
    kernel = harness.Kernel("Cutaway", harness.cutaway().image, "swap frames=1", drive)
    assert words in harness.boot(kernel, harness.initramfs({}))
    assert disk.read_bytes() == b"homework" * 100_000


@pytest.mark.parametrize("options, words", [
    (["--swap", "0"], "from 1 to"), (["--frames", "0"], "from 1 to"),
    (["--replace", "a b"], "such as fifo, clock, aging"),
    (["--replace", "lru"], "no replacement policy lru. The policies are: fifo clock aging"),
    (["--swap", "3000", "--mem", "7", "--static"], "too little memory")])
def test_wrong_options(options, words):
    result = cutaway("run", *options, c_program(""))
    assert result.returncode == 125 and words in result.stderr


def test_what_a_program_sets_lasts_until_it_closes_the_file():
    program = c_program(r"""char text[300] = ""; int file = open("/proc/swap", O_RDWR);
        assert(open("/proc/swap", O_WRONLY) == -1 && errno == EBUSY);
        assert(dprintf(file, "replace aging\nframes 7\n") > 0 && write(file, "frames 0", 8) == -1);
        pread(file, text, sizeof text - 1, 0); puts(text); close(file);
        read(open("/proc/swap", O_RDONLY), text, sizeof text - 1); puts(text);""")
    said = cutaway("run", program).stdout
    settings = re.findall(r"disk (\w+)\nreplace (\w+)\nframes (\d+)", said)
    assert settings == [("ram", "aging", "7"), ("ram", "clock", "0")]


SQL = """CREATE TABLE t AS
           WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 6000)
           SELECT i, printf('%.2000c', 'x') AS text FROM n;
         SELECT sum(i), sum(length(text)) FROM t;"""
PYTHON = ("rows = [bytes([n % 251]) * 4000 for n in range(4000)]\n"
          "print(sum(row[0] + row[-1] for row in rows))")


@pytest.mark.parametrize("files, command, answer", [
    (debian.sqlite, ["/bin/sqlite3", ":memory:", SQL], "18003000|12000000"),
    (debian.python, ["/usr/bin/python3", "-S", "-c", PYTHON],
     str(sum(2 * (n % 251) for n in range(4000))))], ids=["sqlite", "python"])
def test_a_real_program_runs_in_less_ram_than_it_needs(tmp_path, files, command, answer):
    archive = harness.initramfs(files(), {"job": command})
    memory = len(archive) // 2**20 + 10
    without = harness.run_on_cutaway(archive, memory=memory, icount=None)["job"]
    assert without.status != 0 and answer not in without.output
    flag, drive = qemu.swap_disk(tmp_path, 64)
    # With "counted", the wait for the disk is not the job's time. A busy host makes it long.
    kernel = harness.Kernel("Cutaway", harness.cutaway().image, "swap counted",
                            (flag, drive.replace("file=", f"file={tmp_path}/")))
    result = harness.results_in(harness.boot(kernel, archive, memory=memory, icount=0))["job"]
    assert (result.status, result.output) == (0, [answer])
