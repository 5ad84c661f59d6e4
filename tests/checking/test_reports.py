"""What --check says beside the cause, and --check with the other commands and kinds of program."""

import codecs
import re
import subprocess
from pathlib import Path

import pytest

from course.console import Console
from crashes import answers
from debug.driving import debug
from support import c_program, cutaway, run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")

WRONG = Path(__file__).parent / "wrong"


@pytest.mark.parametrize("name, patterns", [
    ("local_off_by_one.c", [r"main used a\[5\]", "valid indexes are 0 to 4",
                            r"a \| 0 .* \| a gap that --check has added \|",
                            "--check has moved the variables apart"]),
    ("nul_in_next_member.c", [r"t->code\[8\]", r"\| main's t.seats \| \^ the access"]),
    ("matrix_parameter.c", ["past the end of main's m", "m has 3 elements"]),
    ("vector_index.cpp", [r"v\[3\]", r"v = \{1, 2, 3\}"]),
    ("heap_off_by_one.c", ["a block of 20 bytes", "a has 5 elements", r"allocated: main, \S+:5"]),
    ("member_of_a_copy.c", ["height used p.y", r"copy of a.y", r"x = 1, y = <never set>",
                            r"declared: main, \S+"]),
    ("tail_after_realloc.c", [r"a\[3\] = <never set>", "allocated by realloc"]),
    ("scanf_failed.c", ["age = <never set>", "Test that result"]),
    ("returned_nothing.c", ["result of sign", "reached its end without a return: sign"]),
    ("read_after_fclose.c", [r"opened: main, \S+:5 closed: main, \S+:6"]),
    ("kept_in_a_global.c", [r"kept = 0x\w+ \(a dead frame\)", r"others \{0, 0"]),
    ("factorial.c", [r"479001600 \* 13", "6227020800", "2147483647"]),
    ("clobbers_esi.s", [r"esi was 0x\w{8} at the call, and is 0x00000000",
                        r"esi is changed: length, \S+:2"]),
    ("never_closed.c", [r"1 FILE, opened in main, \S+: close it with fclose"]),
])
def test_the_report_explains(name, patterns):
    report = " ".join(cutaway("run", "--check", WRONG / name).stderr.split())
    assert [each for each in patterns if not re.search(each, report)] == [], report


def test_leaks_are_told_apart(tmp_path):
    source = c_program("""
        for (int i = 0; i < 4; i++) head = memcpy(malloc(8), &head, sizeof head);
        head = 0;
        kept = malloc(20) + 3;
        char *local = malloc(30);
        exit(!local);""", before="void *head, *kept;\n")
    result = run_with_json(tmp_path, "--check", source)
    assert result.returncode == 0
    assert [(each["state"], each["blocks"], each["bytes"]) for each in result.report["leaks"]] == [
        ("lost", 1, 8), ("lost-with-other", 3, 24), ("reachable", 1, 30), ("reachable", 1, 20)]


def test_a_warning_of_the_optimiser_is_shown_and_explained():
    source = c_program("int a[4]; for (int i = 0; i <= 4; i++) a[i] = 9 * argc; return a[argc];")
    assert "warning" not in cutaway("run", source).stderr
    assert re.search(r"cutaway: -W(array-bounds|aggressive-\S+) means that ",
                     cutaway("run", "--check", source).stderr)


def test_werror_refuses_what_it_refuses_without_it():
    for body, status in ("int unused;", 125), ("int a[4] = {0}; return a[argc + 4 - argc];", 134):
        source = c_program(f"(void)argc, (void)argv; {body}")
        assert cutaway("run", "--check", "--cflags=-Werror", source).returncode == status


def test_a_call_into_c_that_is_not_aligned_is_only_a_warning(tmp_path):
    Path("a.s").write_text(".globl main\nmain: pushl $3\ncall sum\naddl $4, %esp\nret\n")
    Path("b.c").write_text("int sum(int n) { int a[3] = {n, 2, 1}, *p = a; return *p + p[2]; }")
    result = run_with_json(tmp_path, "--check", "a.s", "b.c")
    assert result.returncode == 4 and "Warning: main calls C at a.s:3" in result.stderr
    assert len(result.report["check_warnings"]) == 1


def test_assembly_that_pops_the_arguments_of_c(tmp_path):
    Path("a.asm").write_text("global same\nsame: mov eax, [esp + 4]\nret 4\n")
    fault = run_with_json(tmp_path, "--check", "a.asm",
                          c_program("return same(1);", before="int same(int);\n")).report["fault"]
    assert (fault["cause"], fault["file"], fault["line"]) == ("broken-convention", "a.asm", 3)


@pytest.mark.parametrize("name", "null_field null_in_a_table unopened_file literal_in_strtok "
                         "modulo_zero quotient_too_large mutual_recursion huge_array_in_main "
                         "assertion uncaught null_this after_munmap".split())
def test_a_crash_keeps_its_cause(tmp_path, name):
    [mistake] = [each for each in answers.ALL if each.source.stem == name]
    result = run_with_json(tmp_path, "--check", mistake.source)
    causes = [mistake.cause, *["signed-overflow"] * (name == "quotient_too_large")]
    assert result.report["fault"]["cause"] in causes and "__check" not in result.stderr


def test_an_uncertain_crash_advises_it(tmp_path):
    uncertain, certain = (run_with_json(tmp_path, c_program(code)).report["fault"]["advice"]
                          for code in ("return *(int *)(argc << 28);", "return *(int *)0;"))
    assert "--check" in uncertain and "--check" not in certain


def test_a_handler_does_not_hide_a_mistake():
    source = c_program("int x; signal(SIGABRT, _exit); sigset_t all; sigfillset(&all); "
                       "sigprocmask(SIG_BLOCK, &all, 0); return x + 1;")
    assert cutaway("run", "--check", source).returncode == 134


@pytest.mark.parametrize("name, text, line", [
    ("лаба 1/it's \"mine\".c", 'int f(int n) {\r\n if (n) return 1;\r\n}\r\n'
                               "int main(void) { return f(0) + 1; }\r\n", 4),
    ("a b.asm", "global main\r\nmain: mov ebx, 1\r\n ret\r\n", 3),
    ("作业.s", ".globl main\r\nmain: movl $1, %ebx\r\n ret\r\n", 3)])
def test_a_file_as_users_save_it(tmp_path, name, text, line):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(codecs.BOM_UTF8 + text.encode())
    fault = run_with_json(tmp_path, "--check", name).report["fault"]
    assert (fault["file"], fault["line"]) == (name, line)


@pytest.mark.parametrize("flags, status, says", [("", 139, "only its heap blocks"),
                                                 ("-static", 0, "cannot check it")])
def test_a_prebuilt_program_is_told_what_is_checked(flags, status, says):
    subprocess.run(["i686-linux-gnu-gcc", "-g", "-w", *flags.split(), "-o", "built",
                    WRONG / "print_freed_string.c"], check=True)
    result = cutaway("run", "--check", "built")
    assert result.returncode == status and says in result.stderr


def test_pascal_gets_its_compilers_checks():
    Path("a.pas").write_text("var a: array[1..3] of integer; i: integer;\n"
                             "begin i := 4; a[i] := 1 end.")
    assert [cutaway("run", *option, "a.pas").returncode for option in ([], ["--check"])] == [0, 201]


def test_debug_stops_at_the_mistake_with_its_variables():
    first, stepped, stopped, printed, heap, report = debug(
        WRONG / "bubble_sort.c", "step", "continue", "print *a@3", "heap", "continue",
        options=["--check"])
    assert "lib/check" not in first + stepped
    assert "--check has found a mistake" in stopped and "if (a[j] > a[j + 1])" in stopped
    assert "{1, 2, 3}" in printed and "The checked heap" in heap and "valid indexes" in report


def test_gdb_finds_the_variables_that_have_guards():
    *_, printed = debug(WRONG / "bubble_sort.c", "break sort", "continue", "up", "print a",
                        options=["--check"])
    assert "{3, 1, 2}" in printed


def test_trace_ends_with_the_mistake():
    result = cutaway("trace", "--check", "-o", "page.html", WRONG / "last_element_never_set.c")
    page = Path("page.html").read_text()
    assert result.returncode == 134
    for text in "which was never set", "guard", "never set&gt;":
        assert text in page.replace("\\u0026", "&")


def test_an_iso_gives_the_cause_and_the_function(tmp_path):
    assert cutaway("iso", "--check", "-o", "a.iso", WRONG / "total_never_set.c").returncode == 0
    with Console("a.iso", tmp_path) as console:
        console.expect("Choice: ")
        console.send("1\r")
        seen = console.page_to("called from main")
    assert re.search(r"uninitialised\s+cutaway: triangle used a value that was never set", seen)


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["dynamic", "static"])
def test_every_thread_holds_its_blocks_at_exit(tmp_path, linking):
    source = Path(__file__).parent / "leaks_of_threads.c"
    wanted = {number: match[1] for number, line in enumerate(source.read_text().split("\n"), 1)
              if (match := re.search(r"/\* (lost|reachable) \*/", line))}
    leaks = run_with_json(tmp_path, "--check", *linking, source).report["leaks"]
    assert {leak["line"]: leak["state"] for leak in leaks} == wanted and len(wanted) == 7
