"""What the engine adds to a run: a terminal, Stop, diagnostics, steps, and its failures."""

import json
import os
import re
import shutil

import pytest

from cutaway.base.paths import ROOT
from in_browser import engine_in, on_desktop

# One program for many tests, since it is compiled only once.
TOOL = {"tool.c": r"""
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#include "word.h"

int main(int argc, char **argv)
{
    char line[100];
    struct termios settings;
    struct winsize size;
    long count = 0;
    puts("ready");
    switch (argv[1][0]) {
    case 'e':
        while (fgets(line, sizeof line, stdin))
            printf("[%s]", line);
        break;
    case 'c':
        while (getchar() != EOF)
            count++;
        printf("count %ld\n", count);
        break;
    case 'r':
        tcgetattr(0, &settings);
        settings.c_lflag &= ~(ICANON | ECHO);
        tcsetattr(0, TCSANOW, &settings);
        puts("raw");
        printf("key %d\n", getchar());
        break;
    case 'i':
        signal(SIGINT, SIG_IGN);
        puts("deaf");
        /* fall through */
    case 'l':
        for (;;) count++;
    case 'p':
        for (;;) puts("again and again");
    case 'k':
        if (!fork())
            *(volatile int *)NULL = 1;
        wait(NULL);
        puts("after");
        break;
    default:
        ioctl(1, TIOCGWINSZ, &size);
        printf("%s %s %d %s", WORD, argv[argc - 1], size.ws_col,
               fgets(line, sizeof line, fopen("my data.txt", "r")));
    }
    return 3;
}""", "word.h": '\ufeff#define WORD "żółw"\r\n', "my data.txt": "from a file\n"}
LOOP_LINE = TOOL["tool.c"].split("\n").index("        for (;;) count++;") + 1
EXIT = "global _start\n_start: mov eax, 1\nmov ebx, 7\nint 0x80\n"


def tool(engine, mode, *more, input=None, **settings):
    return engine.run(files=TOOL, arguments=[mode, *more], input=input, **settings)


def test_headers_data_files_arguments_and_the_size_reach_the_program(engine):
    result = tool(engine, "x", "two words", columns=61)
    assert result.output == "ready\r\nżółw two words 61 from a file\r\n"
    assert (result.outcome["exit_code"], result.report, result.text) == (3, "", "")
    assert result.stages == ["loading", "compiling", "running"]


def test_the_kernel_edits_a_line_and_takes_control_d(engine):
    result = tool(engine, "e", replies=[("ready", "abx\x7fc\r"), ("]", "\x04")])
    assert result.output == "ready\r\nabx\b \bc\r\n[abc\r\n]"


def test_a_long_paste_is_not_lost(engine):
    result = tool(engine, "c", replies=[("ready", "123456789\r" * 2000 + "\x04")])
    assert result.output.endswith("count 20000\r\n")


def test_a_program_can_read_single_keys(engine):
    assert tool(engine, "r", replies=[("raw", "a")]).output.endswith("raw\r\nkey 97\r\n")


def test_given_input_is_a_pipe_of_any_length(engine):
    assert tool(engine, "c", input="é" * 50000).output == "ready\r\ncount 100000\r\n"


@pytest.mark.parametrize("keys", ["\x03", None], ids=["control-c", "stop"])
@pytest.mark.parametrize("mode, after", [("l", "ready"), ("e", "ready"), ("p", "again")])
def test_a_program_is_interrupted(engine, mode, after, keys):
    result = tool(engine, mode, replies=[(after, keys)])
    assert result.outcome["outcome"] == "interrupted" and "Interrupted" in result.report


def test_stop_ends_a_program_that_ignores_control_c(engine):
    result = tool(engine, "i", replies=[("deaf", None)])
    assert result.blamed == {"file": "tool.c", "line": LOOP_LINE}


def test_a_childs_report_comes_in_its_place(engine):
    result = tool(engine, "k")
    assert re.search(r"ready.*in child process.*after", result.output, re.DOTALL)
    assert result.report == "" and len(result.outcome["children"]) == 1


def test_errors_and_warnings_have_their_lines(engine):
    result = engine.run(files={"a b.c": "int main(void)\n{\n    int unused;\n    return x;\n}\n"})
    assert result.outcome["outcome"] == "compile-error" and "did not compile" in result.report
    assert {(each["file"], each["line"], each["severity"]) for each in result.diagnostics} == {
        ("a b.c", 4, "error"), ("a b.c", 4, "note"), ("a b.c", 3, "warning")}


@pytest.mark.parametrize("name, text", [
    ("a.asm", "global main\nmain: mvo eax, 1\n"), ("a.s", ".globl main\nmain: mvo %eax\n"),
    ("a.s", ".globl main\nmain: call absent\n")], ids=["nasm", "as", "ld"])
def test_so_do_those_of_the_other_tools(engine, name, text):
    first = engine.run(files={name: text}).diagnostics[0]
    assert (first["file"], first["line"], first["severity"]) == (name, 2, "error")


@pytest.mark.parametrize("files, kind, says", [
    ({"a.cpp": ""}, "language", "cannot compile C++"), ({"a.pas": ""}, "language", "Pascal"),
    ({"../a.c": ""}, "refused", "cannot be the name"), ({"a.h": ""}, "refused", "nothing to run"),
    ({"a.asm": EXIT, "a": ""}, "refused", "the program itself")])
def test_a_refusal_names_its_cause(engine, files, kind, says):
    result = engine.run(files=files)
    assert result.failure == kind and says in result.message


def test_a_compiler_that_fills_its_memory_does_not_spoil_the_next_run(engine):
    result = engine.run(files={"a.c": '#include "/dev/zero"\n'})
    assert result.outcome["outcome"] == "compile-error" and "more memory" in result.report
    assert engine.run(files={"a.asm": EXIT}).outcome["exit_code"] == 7


@pytest.mark.parametrize("source", ["docs/list.c", "site/examples/factorial.asm"])
def test_a_trace_has_the_desktops_steps(engine, tmp_path, source):
    name = shutil.copy(ROOT / source, tmp_path).rpartition("/")[2]
    ours = engine.run(ROOT / source, trace="default")
    theirs = on_desktop(tmp_path, "-o", "page.html", name, command="trace")
    assert ours.outcome == theirs.outcome and ours.outcome["steps"] > 20

    def data(page):
        return json.JSONDecoder().raw_decode(page, page.index('{"isUnfolded"'))[0]

    page, whole = data(ours.tracePage), data((tmp_path / "page.html").read_text())
    assert [step[1:4] for step in page["steps"]] == [step[1:4] for step in whole["steps"]]
    assert page["listings"] == whole["listings"] and page["output"] == whole["output"]
    assert json.loads(engine.call("drawStep", 20).value)["parts"]
    assert engine.call("drawStep", 10000).failure == "refused"


def test_stop_ends_a_compiler_that_would_go_on_for_long(engine):
    endless = "%rep 1000000\n%rep 1000000\n%endrep\n%endrep\n"
    assert engine.run(files={"a.asm": endless}, replies=[("compiling", None)]).failure == "stopped"
    assert engine.run(files={"a.asm": EXIT}).outcome["exit_code"] == 7


def test_a_failed_download_can_be_tried_again(built_site, tmp_path):
    site = tmp_path / "copy"
    shutil.copytree(built_site, site, ignore=shutil.ignore_patterns("compiler-*", "py*"))
    pack = next(site.glob("packs/kernel-*"))
    whole = pack.read_bytes()
    pack.unlink()
    with engine_in(site=site) as engine:
        for damaged in whole[:100], bytes(len(whole)), whole:
            result = engine.lesson("bare")
            assert result.failure == "download" and "could not be downloaded" in result.message
            pack.write_bytes(damaged)
            os.utime(pack, (0, len(damaged) + damaged[0]))  # so that the browser's cache keeps it
        result = engine.lesson("bare")
        assert result.outcome["exit_code"] == 0 and result.progress[0] == result.progress[1]
