"""A bug in the kernel gets the same care as a bug in a program."""

import json
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import PATIENCE, skip_if_gdb_lacks_xml_for

PLANTED, ASK = (Path(__file__).with_name(name) for name in ("planted.c", "ask.c"))
BUGS = {"none": 0, "null": 1, "loop": 2, "overflow": 3, "leak": 4, "user": 5, "freed": 6,
        "twice": 7, "divide": 8, "hold": 9}


def line_of(mark, file=PLANTED):
    [number] = [number for number, line in enumerate(file.read_text().splitlines(), 1)
                if f"[{mark}]" in line]
    return number


@pytest.fixture(scope="module")
def planted(make_checkout):
    skip_if_gdb_lacks_xml_for("--kernel")
    checkout = make_checkout()
    shutil.copy(PLANTED, checkout.root / "kernel/syscall")
    checkout.append("kernel/syscall/calls.h", '#define __NR_planted 500\nCALL(planted, "dx")\n')
    return checkout


def ask(checkout, bug, *options):
    result = checkout.cutaway("run", "--json", "r.json", *options, ASK, "--", BUGS[bug])
    result.report = json.loads((checkout.root / "r.json").read_text())
    result.fault = result.report.get("kernel_fault")
    return result


def assert_blames(result, bug):
    place = "kernel/syscall/planted.c", line_of(bug)
    assert (result.fault["file"], result.fault["line"]) == place, result.stderr
    assert re.search(rf"^  {place[0]}:{place[1]} .*\[{bug}\]", result.stderr, re.MULTILINE)
    assert "syscall_handle" in [site["function"] for site in result.fault["backtrace"]]


@pytest.mark.parametrize("bug, cause, values", [
    ("null", "wrote through a null pointer", {"node": "NULL", "value": "7"}),
    ("overflow", "the kernel stack overflowed", {"zero": "0"}),
    ("user", "wrote through a program's pointer, without copy_to_user", {"pointer": "0xbfff.*"}),
    ("freed", "memory that is free", {"node->next": "0x5a5a5a5a"}),
    ("twice", "released once too often", {"frame": "0x00.*000"}),
    ("divide", "a division by zero", {"bug": "8", "zero": "0"}),
])
def test_a_panic_gives_cause_line_values_callers_and_the_call_that_led_there(
        planted, bug, cause, values):
    result = ask(planted, bug, "--check-kernel")
    assert (result.returncode, result.report["outcome"]) == (125, "panic")
    assert cause in result.report["message"] and f"cutaway: panic: {result.report['message']}" \
        in result.stderr
    if bug == "overflow":  # any line of the function may be the one that finds the stack full
        assert re.search(r"\d{3} frames.* descend|descend.*\d{3} frames", result.stderr)
        assert result.fault["function"] == "descend"
    else:
        assert_blames(result, bug)
        found = {each["name"]: each["value"] for each in result.fault["values"]}
        assert all(re.fullmatch(pattern, found[name]) for name, pattern in values.items()), found
    assert result.fault["context"] == "in the system call planted, for process 2 (ask)"
    assert [(site["function"], site["line"]) for site in result.fault["program"]][0] == (
        "ask", line_of("call", ASK))


def test_the_optimised_kernel_gives_the_line_too(planted):
    result = ask(planted, "null")
    assert_blames(result, "null")
    assert "--check-kernel" in result.stderr
    overflow = ask(planted, "overflow").fault
    assert overflow["function"] == "descend" and "stack overflowed" in overflow["message"]
    assert all(site["file"].endswith("ask.c") for site in overflow["program"])


def test_an_endless_loop_gets_its_line_at_the_timeout(planted):
    result = ask(planted, "loop", "--timeout", "1")
    assert (result.returncode, result.report["outcome"]) == (124, "timeout")
    assert_blames(result, "loop")


def test_ctrl_c_ends_a_kernel_that_loops(planted):
    command = [planted.root / "cutaway", "run", ASK, "--", str(BUGS["loop"])]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          text=True) as process:
        assert "asking\n" in iter(process.stderr.readline, "")
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
        assert f"planted.c:{line_of('loop')}" in process.stderr.read()


def test_a_leaked_frame_is_traced_to_its_allocation(planted):
    result = ask(planted, "leak", "--check-kernel")
    assert result.returncode == 125 and "1 frame was leaked" in result.stderr
    assert_blames(result, "leak")
    held = ask(planted, "hold", "--check-kernel")
    assert "1 frame was leaked" in held.stderr and held.fault["file"] == "mm/fault.c"


def test_a_frame_that_the_kernel_still_knows_is_no_leak(planted):
    result = ask(planted, "none", "--check-kernel")
    assert (result.returncode, result.stdout, result.fault) == (0, "0\n", None)


def test_a_panic_in_a_page_fault_names_the_fault(checkout):
    skip_if_gdb_lacks_xml_for("--kernel")
    checkout.replace("mm/copy_on_write.c", "paddr_t copy = frame_alloc();",
                     "paddr_t copy = space->resident > 50 ? *(paddr_t *)8 : frame_alloc();")
    fault = ask(checkout, "none", "--check-kernel").fault
    assert fault["function"] == "cow_unshare_page" and "read through a null" in fault["message"]
    assert re.match(r"handling a page fault on a write of 0x\w{8}, for process 2", fault["context"])


def test_a_panic_while_booting_is_reported(checkout):
    skip_if_gdb_lacks_xml_for("--kernel")
    checkout.replace("mm/kheap.c", "bool kheap_init(void)\n{", "bool kheap_init(void)\n{ASSERT(0);")
    fault = ask(checkout, "none").fault
    assert (fault["context"], fault["program"]) == ("booting", [])
    assert "kernel_main" in [site["function"] for site in fault["backtrace"]]


def test_a_panic_while_the_first_program_is_loaded_has_its_line(checkout):
    skip_if_gdb_lacks_xml_for("--kernel")
    checkout.replace("mm/user_copy.c", "memcpy(bytes, kernel, count);", "*(char *)8 = *kernel;")
    fault = ask(checkout, "none", "--check-kernel").fault
    assert (fault["file"], fault["function"]) == ("mm/user_copy.c", "copy")
    assert "space_write" in [site["function"] for site in fault["backtrace"]]


def test_the_debugger_stops_at_a_panic(planted):
    result = planted.cutaway("debug", "--kernel", "--batch", "--ex", "continue",
                             "--ex", "backtrace", "--ex", "continue", ASK, "--", BUGS["null"])
    assert re.search(r"panic: the kernel wrote through a null pointer.*<trap: page fault>"
                     r".* insert \(node=0x0, value=7\).*<trap: system call>.* ask \(",
                     result.stdout, re.DOTALL)
    assert result.returncode == 125 and "node = NULL, value = 7" in result.stderr


def test_the_debugger_s_timeout_finds_the_loop(planted):
    result = planted.cutaway("debug", "--kernel", "--timeout", "5", "--batch", "--ex", "continue",
                             ASK, "--", BUGS["loop"])
    assert result.returncode == 124 and f"planted.c:{line_of('loop')}" in result.stderr
