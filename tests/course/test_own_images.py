"""`cutaway iso`: instructors' own images, booted through GRUB."""

import os
import subprocess

import pytest
from course.console import Console
from course.evidence import binary, output
from support import cutaway, need_grub

BACK = "for the menu"
PROGRAMS = {
    "week 1/main.c": """#include <stdio.h>
        #include <stdlib.h>
        int twice(int);
        int main(int argc, char **argv) {
            char line[80];
            printf("%s %d [%s] %s %s %d\\n", argv[0], argc, argv[argc - 1], getenv("WHO"),
                   getenv("HOME"), ANSWER);
            fputs(fgets(line, sizeof line, fopen("notes.txt", "r")), stdout);
            printf("Number? ");
            printf("twice that is %d\\n", twice(atoi(fgets(line, sizeof line, stdin))));
            return 3;
        }""",
    "week 1/twice.c": "int twice(int n) { return 2 * n; }",
    "week 2/main.c": "void insert(int *p) { *p = 1; }\nint main(void) { insert(0); }",
    "链表, $(x) 'y'.cpp": '\ufeff#include <iostream>\r\nint main() { std::cout << "C++\\n"; }\r\n',
    "q.c": "int main(void) { for (;;) {} }",
    "freed.c": """#include <stdlib.h>
        int main(void) { int *volatile p = malloc(4); free(p); return *p; }""",
    "unruly.c": """#include <stdio.h>
        #include <termios.h>
        #include <unistd.h>
        int main(void) {
            struct termios settings;
            tcgetattr(0, &settings), cfmakeraw(&settings), tcsetattr(0, TCSANOW, &settings);
            printf("\\033[41m"), fflush(stdout);
            if (fork() == 0)
                for (;;) sleep(1), puts("still here");
        }""",
    "broken.c": "int main(void) { return }",
    "notes.txt": "from a file\n",
}


@pytest.fixture
def here(tmp_path):
    need_grub()
    for name, source in PROGRAMS.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(source.encode())
    return tmp_path


def booted(here, *words):
    (here / "tmp").mkdir()
    made = cutaway("iso", "-o", "my, image.iso", *words, cwd=here,
                   env={**os.environ, "TMPDIR": str(here / "tmp")})
    assert made.returncode == 0, made.stderr
    assert "-cdrom 'my, image.iso'" in made.stdout and not os.listdir(here / "tmp")
    console = Console(here / "my, image.iso", here)
    console.expect("Choice:")
    return console


def play(console, choice):
    console.send(choice + "\r")
    printed = console.expect(BACK)
    console.send("\r")
    console.expect("Choice:")
    return printed


def test_several_programs_with_options_and_odd_names(here):
    with booted(
        here, "week 1/main.c", "--and", "week 2/main.c", "--and", "week 1/main.c", "--cflags",
        "-DANSWER=42 -Wl,--unresolved-symbols=ignore-all", "week 1/twice.c", "--and",
        "链表, $(x) 'y'.cpp", "--and", "--env", "WHO=a b", "padding", "--and", binary("bare"),
        "--and", "unruly.c", "--env=HOME=/tmp", "--file", "notes.txt", "--", "one", "two words",
    ) as console:
        screen, _ = console.screen("Choice:")
        assert [row[4:20].strip() for row in screen[3:10]] == [
            "main", "main-2", "main-3", "??, $(x) 'y'", "padding", "bare", "unruly",
        ]
        assert screen[4].endswith("week 2/main.c")

        console.press(*"3\n")
        assert "/home/main-3 3 [two words] a b /tmp 42\nfrom a file\n" in console.expect("Number? ")
        console.press(*"21\n")
        assert "twice that is 42\n\n[main-3 exited with status 3]" in console.expect(BACK)
        console.press("\n")
        console.expect("Choice:")

        crash = play(console, "main-2")
        assert "insert wrote through a null pointer" in crash and "ended by SIGSEGV]" in crash
        assert "C++\n" in play(console, "链表, $(x) 'y'")
        play(console, "unruly")
        console.send("padding\r")
        assert "Predict:" in console.expect("to run the program")
        console.send("\r")
        assert output("padding") in console.page_to("an exercise")


def test_another_heap_a_timeout_and_a_name_that_the_menu_uses(here):
    with booted(here, "--heap", "page", "--timeout", "3", "freed.c", "--and", "q.c") as console:
        assert "[q-2 ran out of time]" in play(console, "2")
        assert "[freed was ended by SIGSEGV]" in play(console, "freed")
        console.send("q\r")
        console.expect("cutaway: exit 0")


def test_a_static_program_and_its_system_calls(here):
    with booted(here, "--static", "--syscalls", "week 2/main.c") as console:
        console.send("\r")
        printed = console.expect("null pointer", "More:")
        assert "brk(" in printed and "libc.so" not in printed


def test_a_long_menu_has_pages(here):
    with booted(here, binary("bare"), *["--and", binary("bare")] * 39) as console:
        console.screen("(page 1 of 2)")
        console.press("up")
        console.screen("(page 2 of 2)")
        assert console.screen("Choice:")[1].startswith("40 bare-40")


@pytest.mark.parametrize("words, cause", [
    (["q.c"], "-o"),
    (["-o", "old.iso"], "PROGRAM"),
    (["-o", "old.iso", "q.c", "--and"], "--and needs a program"),
    (["-o", "old.iso", "--and", "q.c"], "--and needs a program"),
    (["-o", "old.iso", "q.c", "--", "1", "--and", "freed.c"], "must come last"),
    (["-o", "old.iso", "q.c", "--and", "absent.c"], "absent.c: no such file"),
    (["-o", "old.iso", "q.c", "--and", "broken.c"], "broken.c did not compile"),
    (["-o", "old.iso", "q.c", "--json", "report.json"], "does not run"),
    (["-o", "old.iso", "q.c", "--file", "notes.txt:/init"], "which the menu needs"),
    (["-o", "old.iso", "q.c", "--file", "old.iso"], "would be overwritten"),
    (["-o", "old.iso", "q.c", "--mem", "4"], "MB of memory to boot"),
    (["-o", "q.c", "freed.c"], "named like a source file"),
    (["-o", "absent/new.iso", "q.c"], "cannot write"),
    (["-o", "week 1", "q.c"], "cannot write"),
])
def test_a_refusal_names_its_cause_and_loses_nothing(here, words, cause):
    (here / "old.iso").write_text("last week's")
    run = cutaway("iso", *words, cwd=here)
    last_line = run.stderr.splitlines()[-1]
    assert run.returncode == 125 and last_line.startswith("cutaway: ") and cause in last_line
    assert (here / "old.iso").read_text() == "last week's"
    assert (here / "q.c").read_text() == PROGRAMS["q.c"]


def test_two_libraries_of_one_name_are_refused(here):
    for week, factor in ("week 1", 2), ("week 2", 3):
        subprocess.run(["i686-linux-gnu-gcc", "-shared", "-fpic", "-Wl,-soname,libtwice.so", "-xc",
                        "-", "-o", here / week / "libtwice.so"], check=True, text=True,
                       input=f"int twice(int n) {{ return {factor} * n; }}")
        (here / week / "main.c").write_text("int twice(int); int main(void) { return twice(1); }")
    run = cutaway("iso", "-o", "new.iso", "week 1/main.c", "week 1/libtwice.so",
                  "--and", "week 2/main.c", "week 2/libtwice.so", cwd=here)
    assert run.returncode == 125 and "both would be /lib/libtwice.so" in run.stderr
