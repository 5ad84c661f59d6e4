"""What a report shows beside the cause: source, subexpressions, names and arguments."""

import random
import re
from pathlib import Path

import pytest

from support import c_program, run_with_json

pytestmark = pytest.mark.usefixtures("in_own_directory")

GRID = """int grid[3][4];
struct node { int value; struct node *next; };
static int sum(int *cell, struct node *list, int i, int n)
{
    int *nothing = 0;
    return *cell + list->value + nothing[i + n];
}
static int outer(const char *word, double scale)
{
    struct node head = {1, 0};
    return sum(&grid[1][2], &head, 400, 600) * scale + !word;
}
int main(void) { return outer("hi", 0.5); }
"""


def test_a_report_has_context_subexpressions_names_and_arguments(tmp_path):
    Path("grid.c").write_text(GRID)
    result = run_with_json(tmp_path, "grid.c")
    for pattern in [r"^ +5 +int \*nothing = 0;\n  grid.c:6 +return.*\n +7 +}$", r"i \+ n = 1000",
                    r"cell = 0x\w+ \(&grid\[1\]\[2\]\)", r"list = 0x\w+ \(outer's head\)",
                    r'called from outer, grid.c:11 +word = 0x\w+ "hi", scale = 0.5$']:
        assert re.search(pattern, result.stderr, re.MULTILINE), result.stderr
    assert result.report["fault"]["values"][0]["points_at"] == "&grid[1][2]"
    assert result.report["backtrace"][1]["arguments"][1] == {"name": "scale", "value": "0.5"}


def test_assembly_gets_registers_and_arguments(tmp_path):
    Path("a.asm").write_text("global main\nf: push ebp\nmov ebp, esp\nmov ecx, [ebp + 16]\n"
                             "mov eax, [ecx]\nmain: push 30\npush 20\npush 10\ncall f\n")
    report = run_with_json(tmp_path, "a.asm").stderr
    assert "ecx = 30" in report and "[ebp+8] = 10, [ebp+12] = 20, [ebp+16] = 30" in report
    assert "NULL before using it" not in report


def test_a_missing_system_call_comes_before_the_frame(tmp_path):
    result = run_with_json(tmp_path, c_program("return *(int *)syscall(SYS_io_setup, 0, 0);"))
    assert "io_setup, which Cutaway lacks" in result.report["fault"]["evidence"][0]
    assert result.stderr.count("lacks") == 1 and result.report["missing_calls"] == ["io_setup"]


def test_subexpressions_have_the_values_that_gcc_gives_them(tmp_path):
    choose = random.Random(14).choice
    names = "c", "s", "i", "u", "w", "7"

    def expression():
        first, second = (choose("+ - * & | ^ / %".split()) for _ in range(2))
        return f"{choose(names[:-1])} {first} {choose(names)} {second} {choose(names)}"

    expressions = [expression() for _ in range(18)]
    lines = "".join(f'\ndprintf(1, "%llx\\n", (long long)({each}));'
                    f"\nif (!fork()) return ({each}) + *(volatile int *)0;\nwait(0);"
                    for each in expressions)
    result = run_with_json(tmp_path, "--cflags", "-w -fwrapv", c_program(
        "signed char c = -100; unsigned short s = 65000; int i = -2000000000; "
        f"unsigned u = 4000000000; long long w = -5000000000;{lines}"))
    shown = [child["fault"]["values"][-1] for child in result.report["children"]]
    assert [(each["name"], f"{int(each['value']) % 2**64:x}") for each in shown] == list(
        zip(expressions, result.stdout.split(), strict=True))


@pytest.mark.parametrize("code, absent", [
    ("p[i++ + 1]", "i++"), ("p[N + i]", "N + i"), ("p[twice(i) + i]", "+ i =")])
def test_what_cannot_be_worked_out_is_left_out(tmp_path, code, absent):
    source = c_program(f"int *p = 0, i = 1;\nreturn {code};",
                       before="#define N 3\nint twice(int n) { return 2 * n; }\n")
    values = run_with_json(tmp_path, source).report["fault"]["values"]
    assert values and not [each for each in values if absent in f"{each['name']} ="]
