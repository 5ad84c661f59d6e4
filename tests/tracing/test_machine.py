"""What a trace shows of the machine: instructions, registers, system calls, faults and tables."""

import json
import re

import pytest
from selenium.webdriver import Keys

from cutaway.base.paths import ROOT
from cutaway.model.binary.instructions import decode
from cutaway.model.recording.points import changes_stacks
from cutaway.views.trace.page import Page
from support import c_program, cutaway
from tracing.browser import PROGRAMS, slot

LIST = ROOT / "docs" / "list.c"


def test_a_prologue_is_watched_push_by_push(trace):
    page = trace(LIST, "--by", "instruction", "--max-steps", 40)
    first = next(step["number"] for step in page.steps if "push has just" in step["caption"])
    entered, pushed, moved = page.steps[first - 1:first + 2]
    assert [step["instruction"].split(None, 1)[1] for step in (entered, pushed)] == [
        "pushl %ebp", "movl %esp, %ebp"]
    esp = int(slot(entered, "esp")["value"], 16)
    assert slot(entered, "return address")["low"] == esp
    assert [(each["name"], each["low"]) for each in pushed["slots"] if each["changed"]] == [
        ("saved ebp", esp - 4), ("esp", 0)]
    assert slot(pushed, "saved ebp")["value"] == slot(entered, "ebp")["value"]
    assert slot(moved, "saved ebp")["register"] == "esp,ebp" and slot(moved, "ebp")["changed"]
    assert all(slot(step, "eip")["value"] == step["instruction"].split()[0] for step in page.steps)


def test_assembly_has_registers_and_flags_unless_lines_are_asked_for(trace):
    page = trace(PROGRAMS / "sum.asm")
    assert [slot(step, "ecx")["value"] for step in page.at("add eax")] == ["3", "2", "1"]
    step = page.at("add eax")[0]  # xor has just set ZF, which is the fourth
    assert step["instruction"].endswith("add eax, ecx")
    assert (step["elements"][3]["value"], step["elements"][3]["changed"]) == ("1", True)
    by_line = trace(PROGRAMS / "sum.asm", "--by", "line").steps
    assert [step["source"] for step in by_line] == [step["source"] for step in page.steps]
    assert not any(step["instruction"] for step in by_line)


def test_data_among_instructions_is_left_alone_and_a_ret_may_return_to_itself(trace):
    page = trace(PROGRAMS / "text_among_code.asm")
    assert page.result.stdout == "hello\nagain\n"
    assert [len(step["live"]) for step in page.at("ret")] == [4, 3, 2]


def test_the_steps_list_the_calls_and_faults_of_a_plain_run(trace, tmp_path, monkeypatch):
    def without_frames(lines):
        return [re.sub(r", frame \w+", "", line) for line in lines if "(" in line]

    monkeypatch.chdir(tmp_path)
    source = tmp_path / c_program("""
        char *page = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        int zero = page[0];
        page[4096] = 1;
        return zero;
        """)
    page = trace(source)
    [summary, fault] = page.at("return zero")[0]["kernel"]
    address = int(slot(page.steps[-1], "page")["value"], 16)
    assert summary == "0 system calls, 1 page fault" and "zero-fill" in fault
    assert fault.startswith(f"page fault at {address + 4096:#010x} (write")
    listed = without_frames(line for step in page.steps for line in step["kernel"])
    plain = without_frames(cutaway("run", "--syscalls", "--faults", source).stderr.splitlines())
    assert listed == plain[-len(listed):] and listed[-1] == "exit_group(0)"
    assert any(line.startswith("mmap2(") for line in listed)

    page.open(f"#step={page.at('return zero')[0]['number']}").find("#kernel .address").click()
    assert re.search(r"frame (\w+)", fault)[1] in page.text("#walk dd:last-child")
    assert "dirty" in page.text("#walk")
    page.find("#back").click()
    assert "page fault" in page.text("#walk dd:last-child")
    page.find("#address").send_keys(Keys.CONTROL, "a", Keys.NULL, hex(address))
    assert "frame of zeros" in page.text("#walk")


def test_the_walk_is_the_one_that_the_program_reads_for_itself(trace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = trace(tmp_path / c_program("""
        static unsigned walk[3] = {1};
        walk[1] = 2;
        pread64(open("/proc/self/pagewalk", O_RDONLY), walk, sizeof walk, (unsigned)walk);
        printf("%#010x %#010x %#010x", walk[0], walk[1], walk[2]);"""))
    step = page.at("printf")[0]
    page.open(f"#step={step['number']}")
    page.find(f"[data-low='{slot(step, 'walk')['low']}'] .name").click()
    assert all(word in page.text("#walk") for word in page.result.stdout.split())
    assert int(page.result.stdout.split()[2], 16) & 0xFFF == 0x67  # as the CPU would leave it


def test_memory_that_the_kernel_or_another_process_writes_is_seen(trace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = trace(tmp_path / c_program("""
        static char far[3][4096];
        int *shared = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        char *typed = far[1];
        if (fork() == 0) { *shared = 42; _exit(0); }
        wait(0);
        read(0, typed, 2);
        return 0;"""), "--unfold", input="hi")
    step = page.at("return 0")[0]
    assert '"hi"' in [each["value"] for each in step["slots"]]
    assert [each["value"] for each in step["slots"]
            if each["low"] == int(slot(step, "shared")["value"], 16)] == ["42"]
    assert (page.at("read(0")[0]["input"], step["input"]) == ("", "hi")


def test_a_step_is_drawn_alike_on_demand_and_in_its_turn(tmp_path, monkeypatch):
    from cutaway.commands import cli, trace

    class Both(Page):
        def __init__(self, *settings):
            super().__init__(*settings)
            self.lazy = Page(*settings, is_on_demand=True)
            pages.append(self)

        def add(self, *step):
            super().add(*step)
            self.lazy.add(*step)

    def joined(parts, number):
        part = parts[number]
        return part if isinstance(part, str) else "".join(
            [str(part[1:3]), joined(parts, part[3])] if part[0] < 0
            else [joined(parts, each) for each in part])

    pages = []
    monkeypatch.setattr(trace, "Page", Both)
    with open("/dev/null") as nothing:
        monkeypatch.setattr("sys.stdin", nothing)
        assert cli.main(["trace", str(LIST), "-o", str(tmp_path / "list.html")]) == 0
    whole = json.loads(re.search(r'json">(.*?)</script>', (tmp_path / "list.html").read_text())[1])
    drawn = json.loads(pages[0].lazy.drawn(40))
    parts = [""] * drawn["first"] + drawn["parts"]
    assert joined(parts, drawn["drawings"][3]) == joined(whole["parts"], whole["steps"][39][4][3])
    assert len(drawn["parts"]) < len(whole["parts"]) / 3


def test_pages_leave_and_return_and_no_value_changes(trace, in_own_directory):
    program = c_program("""for (int i = 0; i < 6; i++)
        pages[i % 3][0] += i + 1;
        return 0;""", before="static int pages[3][1024] __attribute__((aligned(4096)));\n")
    plain = [(step["slots"], step["elements"]) for step in trace(program).steps]
    page = trace(program, "--frames", 2)
    assert [(step["slots"], step["elements"]) for step in page.steps] == plain
    step = page.at("return 0")[0]
    summary, *lines = next(each["kernel"] for each in reversed(page.steps) if each["kernel"][1:])
    assert "evicted page" in summary and any("swapped in from slot" in line for line in lines)
    page.open(f"#step={step['number']}").find("#address").send_keys(
        hex(slot(step, "pages[0]")["low"]))
    assert "swapped out" in page.text("#walk") and "of the swap disk" in page.text("#walk")


@pytest.mark.parametrize("code, changes", [("94", True), ("87e3", True), ("87dc", True),
                                           ("93", False)])
def test_an_exchange_with_esp_changes_stacks_in_either_order(code, changes):
    (exchange,) = decode(bytes.fromhex(code), 0)
    assert exchange.operation == "xchg" and changes_stacks(exchange) == changes
