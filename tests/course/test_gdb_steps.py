"""Types each lesson's suggested GDB commands, and looks for what their remarks promise."""

import re

import pytest

from course.evidence import NAMES, debug
from cutaway.toolchain import catalog

PROMISED = {
    "layout": [r"rw- +stack", "global zeroed", "in the stack region"],
    "paging": ["not present", "no frame yet", r"page frame +at physical"],
    "storage": ["static kept", "count_calls's fresh", r"mov +0x80\w+,%eax", r"-0xc\(%ebp\)"],
    "padding": ["2-byte hole", "3-byte hole", "= 24"],
    "null": [r"node +NULL", r"NULL \+ 4"],
    "wild": [r"\(int \*\) 0x5eed5eed", "not mapped", "kernel only"],
    "bare": [r"0x00000001\s+0xbf\w+\s+0x00000000", r"0x0804\w+\s+0x00000009\s+0x00000004"],
    "frames": [r"#3 .* main", r"ebp\+8 +bonus +5", r"0xbf\w+\s+0x0804", "returned is .* = 16"],
    "locals": [r"canary +0x", r"year +1843", r"= -\d+"],
    "activation-tree": [r"#0  merge \(low=0, high=1", r"#0  merge \(low=2, high=3"],
    "conventions": [r"ret *\n", r"ret +\$0xc", r"ecx +\w+ +301", r"edx +\w+ +302"],
    "returns": [r"ebp\+8 +return pointer +0xbf\w+ +show_big's", r":\s+0xbf"],
    "vla": [r"\$1 = .*0xbffff\w+", r"\$2 = .*0xbffff\w+", "address of array"],
    "dangling": ["a dead frame", "Old value = 20", "New value = 99"],
    "overflow": [r"Old value = .*<main", r"New value = .*0x80\w+41", r"copy_letters\(name, input"],
    "access-links": [r"helper\(\)", r"access link.*outer", r"access link.*middle", r"\$1 = 2"],
    "dynamic-scope": [r"\$1 = 1", "in shadow", r"\$2 = 2"],
    "parameters": [r"z +0x\w+ +global a", r"y +0x\w+ +global a", "New value = 3"],
    "pascal": [r"W1 \(X1=10", r"Y1 +0x\w+ +global Y", r"\$1 = .*0x80"],
    "brk": [r"895\.\d MB +free\n.* bss", r"heap +0 of 1 "],
    "mmap": [r"0x50003000 .*\n.*4 KB +free\n0x50000000", "0x50002000  not mapped"],
    "libraries": [r"Yes .*libc\.so", r"r-x +library .*libm", "present, read-only"],
    "wholesale": [r"mapping +\d+ of 10\d\d"],
    "free-list": ["5 blocks in use", r"108 +free"],
    "bitmap": [r"\.\.\.HHb", "= 11111000000"],
    "pool": [r"free = \w+ <pages\+400>", "next = 0x0}"],
    "composite": [r"\{0x0, 0x0, 0x8\w+, 0x0, 0x0,"],
    "closures": [r"mov +\$0xbf\w+,%ecx", r"jmp .*<add", r"add \(number=", r"\$1 = 10"],
    "displays": ['"outer"', '"helper"', '"outer"'],
    "unwinding": [r"#1 .* inner", r"#4 .* main", r"#1 .* middle", r"#3 .* main"],
    "collector": [r"65 'A'", r"68 'D'", r"\$e(bx|si|di)"],
    "threads": [r"\n +3 ", r"--- .*\n", r"--- .*\n"],
    "races": [r"mov +0x80\w+,%eax", "<step>", r"mov +%eax,0x80", r"= 1\n"],
    "copy-on-write": [r"present, writable", r"present, read-only"],
    "swapping": ["present, .*dirty", "not present, swapped out", "= 42"],
}


@pytest.mark.parametrize("name", NAMES)
def test_the_suggested_commands_do_what_they_say(name, tmp_path):
    # In a script, the first error ends it all.
    script = tmp_path / "steps.gdb"
    script.write_text("".join(f"{step.command}\n" for step in catalog.find(name).gdb))
    run = debug(name, f"source {script}")
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"(?s:.*?)".join(PROMISED[name]), run.stdout), run.stdout
    if name == "vla":
        before, after = re.findall(r"\$\d = .*(0x\w+)", run.stdout)
        assert int(before, 16) - int(after, 16) == 16
