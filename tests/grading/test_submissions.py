"""The forms that a submission takes, and what it must not be able to do."""

import os
import stat
import subprocess
import zipfile
from pathlib import Path

import pytest

from cutaway.grading.submission import MOST_BYTES, MOST_FILES
from grading.classes import grade, page, programs, source, write, write_zip
from release.copies import write_command
from support import need_sandbox

pytestmark = pytest.mark.usefixtures("in_own_directory")
SECRET = "the_hidden_answer"
PROJECT = {"src/main.c": source('puts(word());', '#include "word.h"'),
           "src/the word.c": '#include <word.h>\nconst char *word(void) { return "hi"; }\n',
           "include/word.h": "const char *word(void);\n", "main.o": "left over",
           "Makefile": "$(shell touch ran)\n"}


def all_that_was_written(result):
    return "".join([result.stdout, result.stderr, Path("class.json").read_text(),
                    *(path.read_text() for path in Path("pages").iterdir())])


def test_a_directory_and_a_zip_file_are_alike():
    write({"tests/a.out": "hi\n", "__MACOSX/._x": ""})
    write({f"Zoë B/{name}": text for name, text in PROJECT.items()})
    write_zip("flat.zip", PROJECT)
    write_zip("from mac.ZIP", {f"hw 1/work/{name}": text for name, text in PROJECT.items()}
              | {"__MACOSX/hw 1/._main.c": "\0", "hw 1/.DS_Store": "", "hw 1/work/._x.c": "\0"})
    write_zip("windows.zip", {name.replace("/", "\\"): text for name, text in PROJECT.items()})
    result = grade("Zoë B/", "flat.zip", "from mac.ZIP", "windows.zip", "__MACOSX")
    assert list(result.verdicts.values()) == ["pass"] * 4
    for each in result.report["submissions"]:
        assert each["compiled"] == ["src/main.c", "src/the word.c"]
    assert "Compiled: src/main.c, src/the word.c.\nThe Makefile was not run." in page("Zoë B")
    assert not list(Path().rglob("ran"))


@pytest.mark.parametrize("words", [["--with", "tests/driver.c", "--with", "staff/limit.h"],
                                   ["--cflags", "tests/driver.c -I staff"]])
def test_the_instructors_own_sources(words):
    write({"tests/a.out": "8\n", "tests/twice.h": "int twice(int);\n",
           "staff/limit.h": "#define LIMIT 4\n",
           "tests/driver.c": source('printf("%d\\n", twice(LIMIT));',
                                    '#include "twice.h"\n#include "limit.h"'),
           "alone.c": '#include "twice.h"\nint twice(int n) { return 2 * n; }\n',
           "own/twice.c": "int twice(int n) { return n; }\n",
           "own/t/driver.c": source('puts("8");')})
    assert grade(*words, "alone.c", "own").verdicts == {"alone.c": "pass", "own": "wrong-output"}


def test_other_languages_and_pascal_keep_the_environment_out():
    write({"tests/a.out": "hi\n",
           "p/a.pas": "unit a; interface const s = 'hi'; implementation end.",
           "p/main.pas": "uses a; begin writeln(s, {$I %PRIVATE%}) end.",
           "c.cpp": '#include <cstdio>\nint main() { std::puts("hi"); }',
           "n.asm": "global _start\n_start: mov eax, 4\nmov ebx, 1\nmov ecx, s\nmov edx, 3\n"
                    "int 0x80\nmov eax, 1\nmov ebx, 0\nint 0x80\ns: db 'hi', 10\n"})
    result = grade("p", "c.cpp", "n.asm", env={**os.environ, "PRIVATE": SECRET})
    assert list(result.verdicts.values()) == ["pass"] * 3


def test_a_submission_reads_nothing_but_itself():
    need_sandbox()
    here = Path.cwd()
    answer = here / "tests/a.out"
    write({"tests/a.out": f"{SECRET}\n", "tests/driver.h": "", "bo/bo.h": SECRET, "bo/b.c": "?"})
    subprocess.run(["i686-linux-gnu-gcc", "-shared", "-xc", "-o", "libprivate.so", "-"],
                   input=b"int x;", check=True)
    embeds = f'asm(".data\\ntext: .incbin \\"{answer}\\"\\n.byte 0\\n.text"); extern char text[];'
    names = write({
        "absolute.c": f'#include "{answer}"\n', "relative.c": '#include "tests/a.out"\n',
        "neighbour.c": '#include "bo/bo.h"\n', "incbin.c": source("fputs(text, stdout);", embeds),
        "nasm.asm": f'%include "{answer}"\n',
        "line.c": source("return *(volatile int *)0;", f'#line 0 "{answer}"'),
        "library.c": source('return !dlopen("libprivate.so", RTLD_NOW);', "#include <dlfcn.h>"),
        "opens.c": source(f'return open("{answer}", O_RDONLY) < 0;')})
    write({"links/main.c": '#include "answer.h"\n'})
    Path("links/answer.h").symlink_to(answer)
    Path("links/all").symlink_to(here / "bo")
    Path("link.c").symlink_to(answer)
    member = zipfile.ZipInfo("answer.h")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    write_zip("link.zip", {member: str(answer), "main.c": '#include "answer.h"\n'})

    result = grade("--cflags", f"-I. -Wl,-rpath,{here}", "--with", "tests/driver.h", *names,
                   "links", "link.c", "link.zip", "bo")
    assert result.report["is_sandboxed"]
    assert result.verdicts == {**dict.fromkeys(result.verdicts, "compile-error"), "line.c": "crash",
                               "library.c": "wrong-output", "opens.c": "wrong-output",
                               "link.c": "error"}
    assert result.marks["library.c"][0]["report"]["exit_code"] == 1
    assert result.marks["opens.c"][0]["report"]["exit_code"] == 1
    shown = all_that_was_written(result).replace(f'"{SECRET}\\n"', "")  # as the expected line
    assert SECRET not in shown


def test_the_tests_are_no_part_of_a_submission_that_holds_them():
    write({"tests/a.out": SECRET, "main.c": '#include "tests/a.out"\n'})
    assert SECRET not in all_that_was_written(grade("."))
    assert "No such file" in next(Path("pages").iterdir()).read_text()


def test_a_compiled_program_is_no_source():
    write({"tests/a.out": ""})
    subprocess.run(["i686-linux-gnu-gcc", "-o", "binary.c", *programs(one="")], check=True)
    assert grade("binary.c").verdicts == {"binary.c": "compile-error"}


def test_it_is_said_plainly_when_there_is_no_sandbox():
    write({"tests/a.out": ""})
    write_command(Path("bin/bwrap"), "echo 'bwrap: no permission' >&2; exit 1")
    result = grade(*programs(one=""), env={**os.environ,
                                           "PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}"})
    assert "without a sandbox" in result.stderr and "no permission" in result.stderr
    assert result.verdicts == {"one.c": "pass"} and not result.report["is_sandboxed"]


def test_bad_zip_files_get_a_verdict_and_stay_inside():
    write({"tests/a.out": ""})
    good = Path(write_zip("good.zip", {"main.c": source("")})).read_bytes()
    outside = Path.cwd() / "outside.c"
    write_zip("escapes.zip", {"main.c": source(""), "../../../../../outside.c": "?",
                              str(outside): "?"})
    write_zip("large.zip", {"main.c": bytes(MOST_BYTES + 1)})
    write_zip("many.zip", {f"{number}.h": "" for number in range(MOST_FILES + 1)})
    write_zip("clash.zip", {"a": "", "a/main.c": ""})
    write_zip("empty.zip", {})
    write({"cut.zip": good[:len(good) // 2], "flipped.zip": good[:60] + bytes(9) + good[69:]})
    os.mkfifo("pipe.c")
    causes = {"large.zip": "larger than 50 MB", "many.zip": "more than 2,000", "cut.zip": "damaged",
              "flipped.zip": "damaged", "clash.zip": "exists", "empty.zip": "no source file",
              "pipe.c": "neither a file"}
    result = grade(*causes, "escapes.zip", "good.zip")
    for name, cause in causes.items():
        assert cause in result.marks[name][0]["report"]["message"]
    assert list(result.verdicts.values())[-2:] == ["pass", "pass"]
    assert "leads out of the submission" in page("escapes") and not outside.exists()


def test_no_bomb_stalls_the_batch():
    write({"tests/a.out": "", "tests/a.expected/log": ""})
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    names = write({"macro.c": f"#define M0 ;\n{doubling}M40\n", "repeat.asm": "%rep 999999\n" * 2
                   + "%assign i 1\n" + "%endrep\n" * 2})
    names += programs(
        forks="for (;;) fork();",
        floods='signal(SIGPIPE, SIG_IGN); for (;;) fprintf(stderr, "%9999d", 1);',
        hole='ftruncate(creat("log", 0600), 2000000000);',
        memory="for (;;) memset(malloc(1 << 20), 1, 1 << 20);", good='creat("log", 0600);')
    result = grade("--compile-timeout", "3", "--timeout", "0.3", "--mem", "32", *names)
    assert result.verdicts.pop("forks.c") in ("timeout", "crash")
    assert list(result.verdicts.values()) == ["compile-error", "compile-error", "too-much-output",
                                              "wrong-file", "crash", "pass"]
