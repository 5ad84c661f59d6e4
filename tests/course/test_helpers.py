"""The headers in user/include, on programs other than the lessons."""

import re
import subprocess

import pytest

from course.evidence import rows
from cutaway.base.paths import ROOT
from support import cutaway

LENGTHS = """#include <stdio.h>
#include "cutaway/encoding.h"
int main(void)
{
    uint8_t code[16];
    for (struct encoding found; fread(code, sizeof code, 1, stdin);)
        printf("%d\\n", find_encoding(code, &found) ? (int)(found.end - code) : 0);
}
"""
JUMPS = """#include <setjmp.h>
#include <cutaway/recorder.h>
static jmp_buf back;
static int twice(int n) { return n > 0 ? twice(n - 1) + 2 : 0; }
static int (*table[])(int) = {abs, twice};
static int choose(int n)
{
    switch (n) { case 0: return 4; case 1: return 7; case 2: return 1; case 3: return table[1](2);
                 case 4: return getpid(); case 5: return (int)strlen(getenv("HOME") ?: ""); }
    longjmp(back, 1);
}
static unsigned trapped[MAX_STEPS], count;
static void note(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    unsigned eip = ((struct sigcontext *)&((ucontext_t *)context)->uc_mcontext)->eip;
    if (!count || trapped[count - 1] != eip)
        trapped[count++] = eip;
}
static void run(int n) { if (!setjmp(back)) choose(n); }
int main(void)
{
    handle_aside(SIGTRAP, note);
    for (int n = 0; n < 7; n++) {
        run(n), count = 0;
        __asm__ volatile("pushf; orl $0x100, (%esp); popf");
        run(n);
        __asm__ volatile("pushf; andl $~0x100, (%esp); popf");
        RECORD(run(n));
        /* A system call hides the next instruction from the trap flag. */
        unsigned at = 0, steps = 0;
        while (trapped[at] != ADDRESS(run))
            at++;
        for (const struct step *step = step_at_entry(); step < step_after_return(); step++)
            if (step[-1].code[0] != 0xcd || step->eip == trapped[at])
                steps++, require(step->eip == trapped[at++], "a step");
        printf("%u\\n", steps);
    }
}
"""
VARIABLES = """#include <cutaway/stack.h>
typedef struct { int x, y, z; } point;
static void draw(char letter, point corner, const double *weight, int length)
{
    short grid[2][3] = {{0}};
    double half = *weight / 2;
    for (int i = -5; i < -4; i++) {
        %s
        DRAW_STACK(1);
    }
}
int main(void) { draw('A', (point){1, 2, 3}, &(double){5}, 4); }
"""


def run(tmp_path, source, *options):
    (tmp_path / "program.c").write_text(source)
    return cutaway("run", *options, tmp_path / "program.c")


def test_lengths_are_objdumps_throughout_the_c_library(tmp_path):
    subprocess.run(["cc", "-I", ROOT / "user/include", "-xc", "-", "-o", tmp_path / "lengths"],
                   input=LENGTHS, text=True, check=True)
    listing = subprocess.check_output(
        ["i686-linux-gnu-objdump", "-d", "-j.text", "--insn-width=16",
         *(ROOT / "build/root/lib" / name for name in ("libc.so.6", "libm.so.6"))], text=True)
    # objdump joins fwait, 0x9b, to the instruction after it.
    known = {bytes.fromhex(code): text
             for code, text in re.findall(r":\t(?!9b)((?:\w\w )+) *\t(.*)", listing)}
    lengths = subprocess.check_output([tmp_path / "lengths"],
                                      input=b"".join(code.ljust(16, b"\0") for code in known))
    found = dict(zip(known, map(int, lengths.split()), strict=True))
    assert len(found) > 50000
    assert [known[code] for code, length in found.items() if length not in (0, len(code))] == []
    assert sum(not length for length in found.values()) < len(found) / 500


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["dynamic", "static"])
def test_breakpoints_stop_where_the_trap_flag_does(tmp_path, linking):
    result = run(tmp_path, JUMPS, *linking)
    assert result.returncode == 0, result.stderr
    assert len(counts := rows(r"^(\d+)", result.stdout)) == 7 and min(counts) > 30


@pytest.mark.parametrize("statement, complaint", [
    ("*(volatile int *)0 = 1", "crashed"), ("_exit(0)", "ended the program"),
    ("for (volatile int i = 0; i < 999; i++) {}", "too many instructions"),
    ('__asm__("jmp .")', "cannot follow"), ("((void (*)(void))16)()", "holds no code"),
    ('__asm__("int3")', "another breakpoint"), ("errno = 0; errno = 0", None),
    ("(void)0", "called no function")])
def test_a_recording_is_whole_or_the_program_fails(tmp_path, statement, complaint):
    result = run(tmp_path, "#include <cutaway/recorder.h>\n"
                 f"int main(void) {{ RECORD({statement}); step_after_return(); }}", "--static")
    assert result.returncode == bool(complaint) and (complaint or "") in result.stderr


def test_a_traced_lesson_prints_the_same_steps(tmp_path):
    traced = cutaway("trace", "-o", tmp_path / "trace.html", "storage")
    assert (traced.returncode, traced.stdout) == (0, cutaway("run", "storage").stdout)


@pytest.mark.parametrize("version", ["-gdwarf-4", "-gdwarf-5"])
def test_variables_are_drawn_without_being_named(tmp_path, version):
    drawing = run(tmp_path, VARIABLES % "", f"--cflags=-w {version}").stdout
    drawn = {name: rest for name, *rest in rows(r"\| (\w+) +(\S.*) \| (parameter|local)", drawing)}
    assert drawn.pop("weight")[1] == "parameter" and "padding" in drawing
    assert drawn == {"letter": [65, "parameter"], "corner": ["12 bytes", "parameter"],
                     "length": [4, "parameter"], "grid": ["12 bytes", "local"],
                     "half": ["2.5", "local"], "i": [-5, "local"]}


@pytest.mark.parametrize("more, flags", [("int array[length];", "-w"), ("", "-w -g0")])
def test_what_may_be_a_variable_is_not_called_padding(tmp_path, more, flags):
    drawing = run(tmp_path, VARIABLES % more, f"--cflags={flags}").stdout
    assert "not known" in drawing and "padding" not in drawing
