"""A directory as the program, and the shell in the machine."""

import os
from pathlib import Path

import pytest

from cutaway.toolchain import shell
from grading.classes import write
from release.copies import write_command
from support import c_program, cutaway, run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")


def test_a_directory_is_one_program():
    write({"my work/main.cpp": '#include <cstring>\n#include "lib/at.h"\n#include "string.h"\n'
                               '#include "part.cpp"\nint main() { return at(NOWHERE) + part(); }\n',
           "my work/part.cpp": "int part() { return 0; }\n", "my work/cstring": "\x7fELF",
           "my work/text/string.h": "#define NOWHERE 0\n",
           "my work/include/lib/at.h": 'extern "C" int at(int *);\n',
           "my work/src/at.c": "int at(int *p)\n{ return *p; }\n", "my work/.git/x.c": "?",
           "my work/Makefile": "$(shell touch ran)\n", "my work/old.o": "?"})
    result = run_with_json(".", "my work/")
    assert result.stderr.startswith("cutaway: compiling my work/main.cpp, my work/src/at.c; "
                                    "the Makefile is not run\n")
    assert [result.report["fault"][key] for key in ("file", "line")] == ["my work/src/at.c", 2]
    assert not list(Path().rglob("ran"))


def test_a_directory_wins_over_a_lesson_only_if_it_has_sources():
    write({"layout/main.c": "int main(void) { return 42; }\n", "null/notes.txt": ""})
    assert cutaway("run", "layout").returncode == 42
    assert cutaway("run", "null").stdout


@pytest.mark.parametrize("words", [[], ["--static"], ["--check"]])
def test_system_and_popen_work(words):
    result = cutaway("run", *words, c_program(
        'char line[9]; FILE *p = popen("seq 12 | sort -r | head -n 1", "r"); fgets(line, 9, p);'
        'pclose(p); fputs(line, stdout); fflush(stdout);'
        'return WEXITSTATUS(system("ls; exit 7"));'))
    assert (result.returncode, result.stdout, result.stderr) == (7, "9\nprogram\n", "")


def test_each_utility_is_there():
    names = " ".join(shell.UTILITIES)
    result = cutaway("run", c_program('execlp("sh", "sh", "-c", argv[1], NULL);'), "--",
                     f"set -f; for n in {names}; do busybox --list | grep -qxF $n && "
                     "test -x /bin/$n -a -x /usr/bin/$n || echo $n; done; echo end")
    assert result.stdout == "end\n"


@pytest.mark.parametrize("words", [["a.c"], ["--static", "a.c"], ["--check", "a.c"],
                                   ["--static", "a.cpp"], ["a.cpp"]])
def test_other_programs_get_no_shell(words):
    text = ("#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void)"
            '{ char path[] = "_bin/sh"; path[0]--, path[0] -= 47; puts(path);'
            "return access(path, F_OK) == 0; }")
    write({"a.c": text, "a.cpp": f"#include <iostream>\n{text}"})
    result = cutaway("run", *words)
    assert (result.returncode, result.stdout) == (0, "/bin/sh\n")


def test_it_is_said_when_the_shell_cannot_be_had():
    write_command(Path("bin/apt-get"), "echo 'E: no network' >&2; exit 100")
    offline = {**os.environ, "XDG_CACHE_HOME": str(Path.cwd() / "cache"),
               "PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}"}
    name = c_program('return system("true") != 0;')
    result = cutaway("run", name, env=offline)
    assert result.returncode == 1
    assert "the shell is missing" in result.stderr and "no network" in result.stderr
    write({"tests/a.out": ""})
    result = cutaway("grade", "--tests", "tests", "--with", "all.h", name, env=offline)
    assert "0/1  error: the shell is missing" in result.stdout
