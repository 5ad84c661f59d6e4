"""From what the user names to a running program: languages, libraries and file names."""

import codecs
import subprocess
from pathlib import Path

import pytest

from cutaway import i386_packages
from support import c_program, cutaway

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
        try:
            i386_packages.pascal_compiler()
        except i386_packages.PackagesUnavailable as error:
            pytest.skip(str(error))
    source = Path(f"моя 'папка', 1/答 \"案\" $x{suffix}" if as_saved else f"./answer{suffix}")
    source.parent.mkdir(exist_ok=True)
    source.write_bytes(codecs.BOM_UTF8 * as_saved
                       + text.replace("\n", "\r\n" if as_saved else "\n").encode())
    result = cutaway("run", source)
    assert (result.returncode, result.stderr) == (42, "")
    assert {path.name for path in source.parent.iterdir()} <= {source.name, "tmp"}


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
