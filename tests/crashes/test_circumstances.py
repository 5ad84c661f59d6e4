"""Reports on children, on odd files and odd programs, and core files."""

import codecs
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from cutaway.base.options import Options
from cutaway.running import inquiry
from cutaway.running.gdb_launch import gdb_name
from cutaway.running.runner import run
from cutaway.views.outcome import outcome_json
from support import CUTAWAY, PATIENCE, c_program, cutaway, need_pascal, run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")

POKE = "static void poke(int *p) { *p = 1; }\n"
RECURSIVE = ("static int depth(int *p, int n) { return n ? depth(p, n - 1) + 1 : *p; }\n"
             'static int compare(const void *a, const void *b) { return depth(0, 3) + (a < b); }\n')
SORT = 'char *note = strdup("on the heap"); qsort(note, 2, 1, compare);'


def test_json_has_the_facts_of_the_report(tmp_path):
    report = run_with_json(tmp_path, c_program(SORT, before=RECURSIVE)).report
    assert (report["outcome"], report["exit_code"], report["signal"]) == ("signal", 139, "SIGSEGV")
    assert {key: report["fault"][key] for key in ("address", "access", "function", "file")} == {
        "address": 0, "access": "read", "function": "depth", "file": "program.c"}
    own = [(each["function"], each["line"], each.get("repeats"))
           for each in report["backtrace"] if each["file"]]
    assert own == [("depth", 2, 4), ("compare", 3, None), ("main", 4, None)]
    assert {"name": "p", "value": "NULL"} in report["fault"]["values"]
    assert "return-address" in [slot["kind"] for slot in report["fault"]["frame"]]


def test_the_frame_is_where_the_program_says_it_is(tmp_path):
    result = run_with_json(tmp_path, c_program("f(7);", before=(
        'static void f(int n) { int x = 5; dprintf(1, "%u %u", (unsigned)&n, (unsigned)&x); '
        "*(volatile int *)0 = x; }\n")))
    slots = {slot["name"]: (slot["address"], slot["value"])
             for slot in result.report["fault"]["frame"]}
    assert [slots["n"], slots["x"]] == list(zip(map(int, result.stdout.split()), "75"))


@pytest.mark.parametrize("name, encoding, comment", [
    ("лаба 1/it's \"mine\" $(x);.c", "utf-8", "указатель"),
    ("-作业.c", "utf-8-sig", "空指针"),
    ("legacy.c", "cp1251", "указатель"),
    ("legacy.c", "gbk", "空指针"),
    (os.fsdecode(b"\xeb\xe0/\xe1\xe0.c"), "cp1251", "указатель"),
    ("controls.c", "utf-8", "\f\v\x1b[2J\x85\u2028"),
])
def test_a_file_as_users_save_it(tmp_path, name, encoding, comment):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes((f"/* {comment} */\r\nint main(void) {{\r\n\tint *p = 0;\r\n"
                            f"\treturn *p; // {comment}\r\n}}\r\n").encode(encoding))
    result = run_with_json(tmp_path, f"./{name}")
    fault = result.report["fault"]
    assert (fault["cause"], fault["file"], fault["line"]) == ("null-pointer", f"./{name}", 4)
    assert "return *p; //" in result.stderr and "p = NULL" in result.stderr
    assert not re.search("[\r\x1b\f]", result.stderr)


def test_a_byte_order_mark_does_not_move_an_assembly_line(tmp_path):
    Path("a b.asm").write_bytes(codecs.BOM_UTF8 + b"global main\r\nmain:\r\n  mov eax, [0]\r\n")
    fault = run_with_json(tmp_path, "a b.asm").report["fault"]
    assert (fault["file"], fault["line"]) == ("a b.asm", 3)


def test_a_line_in_a_header_or_second_file(tmp_path):
    Path("src").mkdir()
    Path("src/poke.h").write_text(POKE)
    Path("src/other.c").write_text('#include "poke.h"\nvoid other(void) { poke(0); }\n')
    main = c_program("other();", before="void other(void);\n")
    backtrace = run_with_json(tmp_path, main, "src/other.c").report["backtrace"]
    assert [(each["file"], each["line"]) for each in backtrace] == [
        ("src/poke.h", 1), ("src/other.c", 2), ("program.c", 3)]


@pytest.mark.parametrize("flags, function, line", [
    ("-g -pie -fpie", "poke", 2), ("-g -static-pie", "poke", 2), ("", "poke", None),
    ("-s", None, None), ("-s -static", None, None)])
def test_a_prebuilt_program_gets_what_can_be_known(tmp_path, flags, function, line):
    subprocess.run(["i686-linux-gnu-gcc", *flags.split(), "-o", "built",
                    c_program("poke(0);", before=POKE)], check=True)
    result = run_with_json(tmp_path, "built")
    fault = result.report["fault"]
    assert (fault["cause"], fault["function"], fault["line"]) == ("null-pointer", function, line)
    assert ("no debug information" in result.stderr) == (line is None)


def test_the_report_is_the_same_without_gdb():
    Path("bin").mkdir()
    for tool in Path("/usr/bin").iterdir():
        if not tool.name.startswith("gdb"):
            Path("bin", tool.name).symlink_to(tool)
    source = c_program("poke(0);", before=POKE)
    result = cutaway("run", source, env={**os.environ, "PATH": os.path.abspath("bin")})
    assert (result.returncode, result.stderr) == (139, cutaway("run", source).stderr)
    for text in "poke wrote through a null pointer", "called from main, program.c:3", "p = NULL":
        assert text in result.stderr


def test_a_handled_signal_is_no_crash(tmp_path):
    result = run_with_json(tmp_path, c_program("signal(SIGSEGV, _exit); poke(0);", before=POKE))
    assert (result.returncode, result.stderr, result.report["fault"]) == (11, "", None)


def test_a_handler_that_gives_up_does_not_hide_the_cause(tmp_path):
    """It says goodbye, and raises the signal again."""
    result = run_with_json(tmp_path, c_program("signal(SIGSEGV, again); poke(0);", before=(
        POKE + "static void again(int n) { signal(n, SIG_DFL); raise(n); }\n")))
    fault = result.report["fault"]
    assert (result.returncode, fault["cause"], fault["line"]) == (139, "null-pointer", 2)


def test_a_child_is_reported_and_the_parent_goes_on(tmp_path):
    result = run_with_json(tmp_path, c_program(
        'int status; if (!fork()) poke(0); wait(&status); printf("%d", WTERMSIG(status));',
        before=POKE))
    assert (result.returncode, result.stdout, result.report["fault"]) == (0, "11", None)
    [child] = result.report["children"]
    assert f"in child process {child['pid']}: poke wrote" in result.stderr
    assert (child["signal"], child["fault"]["cause"], child["fault"]["line"]) == (
        "SIGSEGV", "null-pointer", 2)


def test_a_thousand_crashed_children_do_not_flood_the_screen(tmp_path):
    result = run_with_json(tmp_path, "--static", c_program(
        "for (int i = 0; i < 1000; i++) { if (!fork()) poke(0); wait(0); }", before=POKE))
    assert result.returncode == 0 and len(result.stderr.splitlines()) < 50
    assert result.report["crashed_children"] == 1000


def test_timeout_says_that_the_program_wanted_input():
    with subprocess.Popen([CUTAWAY, "run", "--timeout", "3", c_program('int n; scanf("%d", &n);')],
                          stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.wait(PATIENCE) == 124
        assert "scanf, called by main, was waiting for input" in process.stderr.read()


@pytest.mark.parametrize("code", [
    "sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0); for (;;);",
    "raise(SIGSTOP);", "for (;;) fork();", "if (!vfork()) for (;;);"])
def test_no_program_escapes_the_timeout(tmp_path, code):
    result = run_with_json(tmp_path, "--timeout", "2", c_program(code))
    assert (result.returncode, result.report["outcome"]) == (124, "timeout")
    assert result.report["fault"]["cause"] == "timeout"


def test_pascals_error_216_gets_a_hint():
    need_pascal()
    Path("nil.pas").write_text("var p: ^integer;\nbegin\n  p := nil;\n  p^ := 1\nend.\n")
    result = cutaway("run", "nil.pas")
    assert result.returncode == 216
    assert "segmentation fault" in result.stderr and "nil.pas:4" in result.stderr


@pytest.mark.parametrize("linking", [[], ["--static"], ["--cflags", "-pie"]])
def test_plain_gdb_opens_the_core(linking):
    source = c_program("mmap(0, 1 << 30, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);" + SORT,
                       before=RECURSIVE)
    result = cutaway("run", *linking, "--core", "my core", source)
    assert f"{gdb_name()} 'my core.program' 'my core'" in " ".join(result.stderr.split())
    assert Path("my core").stat().st_blocks * 512 < 2 << 20
    shown = subprocess.run([gdb_name(), "-nx", "-batch", "my core.program", "my core", "-ex", "bt",
                            "-ex", "frame function main", "-ex", "print note"],
                           capture_output=True, text=True).stdout
    assert "signal SIGSEGV" in shown and '"on the heap"' in shown
    assert re.search(r"#3 .* depth .*n=3.*\n#4 .* compare .*\n(.*\n)*.*qsort.*\n.* main ", shown)


def test_the_core_has_pages_that_the_process_never_touched():
    Path("text").write_text("from the file")
    source = c_program("""
        int file = open("text", O_RDONLY);
        plain = mmap(0, 3 * 4096, PROT_READ, MAP_PRIVATE, file, 0);
        runnable = mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
        shared = mmap(0, 1 << 27, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) + (1 << 26);
        if (!fork()) _exit(!strcpy(shared, "from the child"));
        wait(0), abort();""", before="char *plain, *runnable, *shared;\n")
    assert cutaway("run", "--core", "core", "--file", "text", source).returncode == 134
    assert Path("core").stat().st_blocks * 512 < 2 << 20
    shown = subprocess.run([gdb_name(), "-nx", "-batch", "core.program", "core", "-ex", "p plain",
                            "-ex", "p runnable", "-ex", "p shared"], capture_output=True, text=True)
    assert re.findall(r'"from the (\w+)"', shown.stdout) == ["file", "file", "child"]


@pytest.mark.parametrize("flags", ["", "-pie"])
def test_a_literal_does_not_take_in_the_constant_before_it(flags):
    source = c_program("spoil(city());", before="""
        const char mark[2] = {'@', '@'};
        char *city(void) { return "tomsk"; }
        void spoil(char *word) { word[2] = 'x'; }
        """)
    report = cutaway("run", "--cflags", flags, source).stderr
    assert "@@" not in report and ('"tomsk"' in report or flags and 'there as "msk"' in report)


def test_the_verdict_does_not_wait_for_a_walk_of_a_huge_heap(tmp_path):
    source = c_program("char *p; for (int i = 0; i < 150000; i++) p = malloc(1000); "
                       "return *p / (argc - 1);")
    fault = run_with_json(tmp_path, source).report["fault"]
    assert (fault["cause"], fault["line"]) == ("divide-error", 2)
    assert "p" in [value["name"] for value in fault["values"]]
    assert "The heap is too large to search quickly" in " ".join(fault["notes"])


def test_nor_for_an_examination_that_never_ends(monkeypatch):
    def examine_for_ever(*_):
        while True:
            pass

    monkeypatch.setattr(inquiry, "examine", examine_for_ever)
    monkeypatch.setattr(inquiry, "MOST_SECONDS", 0.01)
    report = outcome_json(run([c_program("poke(0);", before=POKE)], [], Options()))
    assert (report["exit_code"], report["fault"]["cause"]) == (139, "null-pointer")
    assert "took too long" in report["fault"]["notes"][0] and report["fault"]["function"] == "poke"


@pytest.mark.parametrize("section", [".debug_info", ".debug_abbrev", ".debug_line", ".eh_frame"])
def test_damaged_debug_information_costs_only_the_details(tmp_path, section):
    Path("noise").write_bytes(random.Random(section).randbytes(64))
    subprocess.run(["i686-linux-gnu-gcc", "-g", "-o", "built", c_program("poke(0);", before=POKE)],
                   check=True)
    subprocess.run(["i686-linux-gnu-objcopy", f"--update-section={section}=noise", "built"],
                   check=True)
    result = run_with_json(tmp_path, "built")
    assert (result.returncode, result.report["fault"]["function"]) == (139, "poke")
    assert "Traceback" not in result.stderr


def test_no_crash_no_core():
    assert cutaway("run", "--core", "core", c_program("")).returncode == 0
    assert not list(Path().glob("core*"))


ROUTINES = """memcpy(e,ok,n) memcpy(e,ok+1,n) memcpy(ok,e,n) memmove(e+8,e,n) mempcpy(e,ok,n)
    memset(e,1,n) memcmp(e,ok,n) memchr(e,0,n) strlen(e) strcpy(e,ok) strncpy(e,"b",n) strcat(e,ok)
    strcmp(e,ok) strchr(e,'z') strrchr(e,'z') strstr(e,"zz") strspn(e,"a") strdup(e)
    sprintf(e,"%s",ok) fwrite(e,1,n,tmpfile())""".split()


@pytest.mark.parametrize("linking, room", [([], 101), ([], 96), (["--static"], 101)])
def test_the_line_is_found_from_inside_each_string_routine(tmp_path, linking, room):
    """Several of these are hand-written, and describe their frames wrongly."""
    calls = "".join(f"\nif (!fork()) _exit(!{call}); wait(0);" for call in ROUTINES)
    source = c_program(
        "static char ok[999]; memset(ok, 'a', 900); size_t n = 500;"
        "char *page = mmap(0, 8192, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);"
        f"munmap(page + 4096, 4096); char *e = memset(page + 4096 - {room}, 'a', {room});{calls}")
    report = run_with_json(tmp_path, *linking, "--cflags", "-fno-builtin", source).report
    assert [(child["fault"]["line"], child["fault"]["message"].split(",")[0])
            for child in report["children"]] == [
        (line, call.split("(")[0]) for line, call in enumerate(ROUTINES, 3)]
