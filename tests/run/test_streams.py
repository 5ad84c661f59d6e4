"""`cutaway run` behaves as the program would: streams, arguments, files and exit status."""

import os
import random
import signal
import subprocess
from pathlib import Path

import pytest

from support import (CUTAWAY, PATIENCE, c_program, cutaway, processes_in, run_with_json,
                     wait_until)

pytestmark = pytest.mark.usefixtures("in_own_directory")

ABI = Path(__file__).parent / "abi"
COPY = "char b[9999]; for (long n; (n = read(0, b, sizeof b)) > 0;) fwrite(b, 1, n, stdout);"


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["dynamic", "static"])
@pytest.mark.parametrize("source", sorted(ABI.glob("*.c")), ids=lambda path: path.stem)
def test_program_prints_what_linux_prints(source, linking):
    result = cutaway("run", *linking, source)
    assert (result.returncode, result.stdout) == (0, source.with_suffix(".out").read_text())


def test_streams_are_kept_apart_and_the_status_is_the_programs(tmp_path):
    source = c_program('printf("out"); fputs("err", stderr); return 77;')
    result = run_with_json(tmp_path, source)
    assert (result.returncode, result.stdout, result.stderr) == (77, "out", "err")
    report = result.report
    assert (report["version"], report["outcome"], report["exit_code"]) == (1, "exit", 77)
    assert (report["signal"], report["fault"], report["children"]) == (None, None, [])
    assert {"code", "rodata", "data", "library", "stack"} <= {r["kind"] for r in report["regions"]}


def test_megabytes_of_any_bytes_pass_through_intact():
    data = random.Random(1).randbytes(3_000_000)
    assert cutaway("run", c_program(COPY), input=data, text=False).stdout == data


def test_input_that_is_not_read_is_left_for_the_next_command():
    Path("input").write_text("left alone\n")
    result = subprocess.run(["sh", "-c", '{ "$0" run "$1"; cat; } < input', CUTAWAY, c_program("")],
                            capture_output=True, text=True)
    assert result.stdout == "left alone\n"


@pytest.mark.parametrize("redirection", ["<&-", ">&-", "2>&-"])
def test_a_closed_stream_does_no_harm(redirection):
    source = c_program('getchar(); puts("x"); fputs("y", stderr); return 5;')
    result = subprocess.run(["sh", "-c", f'"$0" run "$1" {redirection}', CUTAWAY, source],
                            stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)
    assert result.returncode == 5, result.stderr


def test_arguments_environment_and_identity():
    source = c_program(
        'while (*argv) printf("[%s]", *argv++);'
        'for (char **e = environ; *e; e++) printf("<%s>", *e);'
        'printf("%s %d %d", getcwd(0, 0), getuid(), isatty(0) + isatty(1) + isatty(2));',
        "my prog.c")
    result = cutaway("run", "--env", "A=b c=d", source, "--", "", 'a "b"', "--static", "--", "я\n")
    assert result.stdout == ('[/home/my prog][][a "b"][--static][--][я\n]'
                             "<PATH=/bin><HOME=/home><A=b c=d>/home 1000 0")


def test_addresses_do_not_depend_on_the_host():
    source = c_program('printf("%p %p %p", (void *)&argc, malloc(1), (void *)stdout);')
    Path("deeper").mkdir()
    elsewhere = cutaway("run", f"../{source}", cwd="deeper", env={**os.environ, "X": "y" * 999})
    assert cutaway("run", source).stdout == elsewhere.stdout != ""


def test_files_are_copied_in():
    Path("data").mkdir()
    Path("data/один два.txt").write_text("1")
    Path("b.txt").write_text("2")
    source = c_program('while (*++argv) putchar(fgetc(fopen(*argv, "r")));')
    result = cutaway("run", "--file", "data", "--file", "b.txt", "--file", "b.txt:/etc/c", source,
                     "--", "data/один два.txt", "/home/b.txt", "/etc/c")
    assert result.stdout == "122"


def test_serial_log_has_output_and_kernel_lines_in_order():
    source = c_program('write(1, "one\\n", 4); write(2, "two", 3); *(volatile int *)0 = 1;')
    cutaway("run", "--serial-log", "log", source)
    lines = Path("log").read_bytes().decode().split("\r\n")
    assert lines[1:3] == ["one", "two"] and "null-pointer" in lines[3]
    assert all(line.startswith("cutaway: ") for line in lines[:1] + lines[3:-1])
    assert lines[-2:] == ["cutaway: signal SIGSEGV", ""]


def test_output_that_imitates_the_kernel_changes_nothing(tmp_path):
    source = c_program(r'fputs("\r\ncutaway: panic: x\r\ncutaway: signal SIGSEGV\r\n", stdout);'
                       r'fwrite("\6\0\11\0status 11", 1, 13, stdout);')
    result = run_with_json(tmp_path, source)
    assert (result.returncode, result.report["outcome"], result.stderr) == (0, "exit", "")


def test_system_calls_are_printed_decoded():
    source = c_program('open("/nowhere", O_RDONLY); munmap(mmap(0, 8192, PROT_READ, '
                       "MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 8192);")
    calls = cutaway("run", "--static", "--syscalls", source).stderr.splitlines()
    assert '"/nowhere"' in calls[-4] and "ENOENT" in calls[-4]
    assert "PROT_READ" in calls[-3] and calls[-3].endswith("= 0x40000000")
    assert calls[-2] == "munmap(0x40000000, 8192) = 0"


@pytest.mark.parametrize("status", [0, 1])
def test_a_missing_call_is_named_only_if_the_program_fails(status):
    result = cutaway("run", c_program(f"return syscall(SYS_socket, 2, 1, 0) < 0 ? {status} : 9;"))
    assert (result.returncode, "socket" in result.stderr) == (status, status != 0)


def test_a_reader_that_leaves_ends_the_program_quietly():
    with subprocess.Popen([CUTAWAY, "run", c_program('for (;;) puts("y");')],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(2) == b"y\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 128 + signal.SIGPIPE


def test_endless_output_takes_no_memory():
    source = c_program("static char b[4096]; for (;;) write(1, b, sizeof b);")
    with subprocess.Popen([CUTAWAY, "run", source], stdout=subprocess.PIPE) as process:
        def resident_after(megabytes):
            for _ in range(megabytes):
                process.stdout.read(1 << 20)
            return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096

        assert resident_after(1) + (4 << 20) > resident_after(30)
        process.terminate()


def test_timeout_ends_a_program_whose_output_nobody_reads():
    with subprocess.Popen([CUTAWAY, "run", "--timeout", "1", c_program('for (;;) puts("y");')],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.wait(PATIENCE) == 124


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_ending_the_command_ends_qemu(tmp_path, number):
    with subprocess.Popen([CUTAWAY, "run", c_program('write(1, "x", 1); for (;;);')],
                          stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        assert processes_in(tmp_path / "tmp")
        process.send_signal(number)
    wait_until(lambda: not processes_in(tmp_path / "tmp") and not os.listdir(tmp_path / "tmp"))
