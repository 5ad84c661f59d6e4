"""From what the user names to a running program: languages, libraries and file names."""

import codecs
import subprocess
from pathlib import Path

import pytest

from support import c_program, cutaway, need_pascal

pytestmark = pytest.mark.usefixtures("in_own_directory")

NASM = "global _start\n_start: mov eax, 1\nmov ebx, 42\nint 0x80\n"
GAS = ".globl main\nmain: movl $42, %eax\nret\n"
PASCAL = "program answer;\nbegin\n  halt(42)\nend.\n"
CPP = ("#include <stdexcept>\n#include <string>\nint main() {\n"
       'try { throw std::runtime_error("42"); }\n'
       "catch (const std::exception &e) { return std::stoi(e.what()); } }\n")


def gcc(*words):
    subprocess.run(["i686-linux-gnu-gcc", *words], check=True)


@pytest.mark.parametrize("as_saved", [False, True], ids=["clean", "bom-crlf"])
@pytest.mark.parametrize("suffix, text", [(".c", "int main(void) { return 42; }\n"), (".cpp", CPP),
                                          (".asm", NASM), (".s", GAS), (".S", GAS),
                                          (".pas", PASCAL)],
                         ids=lambda each: each[1:] if each[0] == "." else "")
def test_each_language(suffix, text, as_saved):
    if suffix == ".pas":
        need_pascal()
    source = Path(f"моя 'папка', 1/答 \"案\" $x{suffix}" if as_saved else f"./answer{suffix}")
    source.parent.mkdir(exist_ok=True)
    source.write_bytes(codecs.BOM_UTF8 * as_saved
                       + text.replace("\n", "\r\n" if as_saved else "\n").encode())
    result = cutaway("run", source)
    assert (result.returncode, result.stderr) == (42, "")
    assert {path.name for path in source.parent.iterdir()} <= {source.name, "tmp"}


@pytest.mark.parametrize("name, text", [
    ("HELLO.ASM", NASM), ("HELLO.PAS", PASCAL), ("HELLO.CPP", CPP), ("Hello.Cc", CPP),
    ("HELLO.CXX", CPP), ("HELLO.C", CPP)], ids=lambda each: each if "." in each[-4:] else "")
def test_capitals_in_the_name(name, text):
    if text is PASCAL:
        need_pascal()
    Path(name).write_text(text)
    result = cutaway("run", name)
    assert (result.returncode, result.stderr) == (42, "")


def test_an_error_says_that_a_capital_c_means_cpp():
    Path("MAIN.C").write_text("#include <stdlib.h>\nint main(void) { int *p = malloc(4); }\n")
    result = cutaway("run", "MAIN.C")
    assert result.returncode == 125 and "capital C" in result.stderr and "MAIN.c" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name, command", [("a.c", "run a.c"), ("a.asm", "run a.asm"),
                                           ("a.pas", "run a.pas"), ("a.h", "run b.c"),
                                           ("a.rep", "lab a.rep"), ("a.c", "lab a.c")])
def test_utf_16_gets_one_line(name, command, encoding):
    Path(name).write_text("int answer = 42;\r\n" * 20, encoding=encoding)
    Path("b.c").write_text('#include "a.h"\nint main(void) { return answer; }\n')
    result = cutaway(*command.split())
    assert (result.returncode, result.stderr) == (
        125, f"cutaway: {name} is saved as UTF-16; save it again as UTF-8\n")


@pytest.mark.parametrize("name, text", [
    ("a.asm", "global main\nmain: push rbp\nmov rax, 60\n"),
    ("a.asm", "bits 64\nglobal main\nmain: mov rax, 42\nret\n"),
    ("a.asm", "global main\nmain: mov eax, 60\nsyscall\n"),
    ("a.s", ".globl main\nmain: pushq %rbp\nleaq x(%rip), %rdi\n"),
    ("a.s", ".intel_syntax noprefix\n.globl main\nmain: mov rax, 1\nret\n"),
    ("a.c", 'int main(void) { __asm__("movq %rax, %rbx"); }\n')])
def test_x86_64_assembly_is_called_that(name, text):
    Path(name).write_text(text)
    result = cutaway("run", name)
    assert "x86-64 assembly" in result.stderr and "32-bit i386" in result.stderr


def test_other_mistakes_in_assembly_are_not():
    Path("a.asm").write_text("; no rax here\nglobal main\nmain: move eax, 1\n")
    result = cutaway("run", "a.asm")
    assert result.returncode == 125 and "x86-64" not in result.stderr


OLD_C = """\
typedef enum { false, true } bool;
int twice();
union wide { char small; int large; };
static count;
void nothing(void) { return 1; }
int sum(a, b) { return a + b; }
int main(void) {
    int number = 0, *pointer = number;
    char *bytes = &number;
    union wide cleared = {0};
    return twice(sum(abs(-20), true)) + cleared.large + (pointer == 0) - 1 + count + *bytes;
}
int twice(int n) { return 2 * n; }
"""


@pytest.mark.parametrize("others", [[], ["other.cpp"]])
def test_c_that_gcc_12_takes_runs_with_its_warnings(others):
    Path("old.c").write_text(OLD_C)
    Path("other.cpp").write_text("int concept, requires; /* keywords from C++20 */\n")
    result = cutaway("run", "old.c", *others)
    assert result.returncode == 42 and "command-line option" not in result.stderr
    for flag in "implicit-function-declaration", "int-conversion", "incompatible-pointer-types":
        assert f"[-W{flag}]" in result.stderr


@pytest.mark.parametrize("flags, status", [("-std=c99", 99), ("-std=c11", 11), ("-Werror", 125)])
def test_the_users_flags_win(flags, status):
    Path("a.c").write_text("int main(void) { return abs(__STDC_VERSION__) / 100 % 100; }\n")
    assert cutaway("run", "--cflags", flags, "a.c").returncode == status


def test_a_vector_is_unchecked_with_every_gcc():
    Path("a.cpp").write_text("#include <vector>\n"
                             "int main() { std::vector<char> v(1); v[2] = 42; return v[2]; }\n")
    assert cutaway("run", "a.cpp").returncode == 42


@pytest.mark.parametrize("prebuilt", [False, True])
def test_address_sanitizer_ends_and_reads_its_options(prebuilt):
    words = ["--cflags=-fsanitize=address",
             c_program("volatile char *p = malloc(2); p[argc] = 1; return 42;")]
    if prebuilt:
        gcc("-fsanitize=address", "-o", "checked", words[1])
        words = ["checked"]
    words += ["--timeout", "200", "--env", "ASAN_OPTIONS=exitcode=9:symbolize=0"]
    right, wrong = cutaway("run", *words), cutaway("run", *words, "--", "x")
    assert (right.returncode, right.stderr) == (42, "")
    assert wrong.returncode == 9 and "heap-buffer-overflow" in wrong.stderr


def test_a_linker_script_named_like_a_library_is_only_a_file():
    Path("libc.so").write_text("GROUP ( libc.so.6 )\n")
    source = c_program('dlopen("libc.so", RTLD_NOW); return getc(fopen("libc.so", "r"));',
                       before="#include <dlfcn.h>\n")
    result = cutaway("run", "--file", "libc.so", source)
    assert (result.returncode, result.stderr) == (ord("G"), "")


def test_several_files_in_several_languages():
    Path("twice.asm").write_text("global twice\ntwice: mov eax, [esp+4]\nadd eax, eax\nret\n")
    Path("root.c").write_text("#include <math.h>\nint root(int n) { return sqrt(n); }\n")
    main = c_program("return twice(root(N));", before="int twice(int), root(int);\n")
    result = cutaway("run", main, "twice.asm", "root.c", "--cflags", "-DN=441 -O1")
    assert (result.returncode, result.stderr) == (42, "")


@pytest.mark.parametrize("flags, code_at", [([], 0x080), (["--cflags", "-pie"], 0x004),
                                            (["--static", "--cflags", "-pie"], 0x400)])
def test_where_the_code_is_loaded(flags, code_at):
    result = cutaway("run", *flags, c_program('printf("%u", (unsigned)main >> 20);'))
    assert int(result.stdout) == code_at


def test_a_prebuilt_program_and_its_own_library():
    Path("lib").mkdir()
    Path("answer.c").write_text("int answer(void) { return 42; }\n")
    gcc("-shared", "-fpic", "-o", "lib/libanswer.so", "answer.c")
    source = c_program("return answer();", before="int answer(void);\n")
    gcc("-o", "asker", source, "-Llib", "-lanswer")

    refused = cutaway("run", "asker")
    assert refused.returncode == 125 and "libanswer.so" in refused.stderr
    assert cutaway("run", "--file", "lib/libanswer.so", "asker").returncode == 42
    assert cutaway("run", "--cflags", "-Llib -lanswer", "program.c").returncode == 42


def test_dlopen_finds_a_system_library():
    gcc("-o", "opener", c_program(
        'double (*f)(double) = dlsym(dlopen("libm.so.6", RTLD_NOW), "cbrt"); return f(74088) + .5;',
        before="#include <dlfcn.h>\n"))
    assert cutaway("run", "opener").returncode == 42


def test_a_file_wins_over_a_lesson_of_the_same_name():
    assert cutaway("run", "null").returncode == 139
    gcc("-static", "-o", "null", c_program("return 42;"))
    assert cutaway("run", "null").returncode == 42


def test_warnings_go_to_standard_error():
    result = cutaway("run", c_program("int idle;"))
    assert (result.returncode, result.stdout) == (0, "")
    assert "program.c:2" in result.stderr and "idle" in result.stderr
