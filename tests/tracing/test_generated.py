"""Generated programs print all of their variables after each statement. The page must show those
values, and mark exactly the cells that the statement has written."""

import random

import pytest

from tracing.browser import slots

STATEMENTS = 30
# The C expression of each cell, and the row that shows it: a name, and an index in that row.
CELLS = {
    **{name: (name, None) for name in ["a", "b", "total", "p.x", "p.y", "heap->key", "heap->size"]},
    **{f"{row}[{index}]": (row, index)
       for row, count in [("v", 5), ("m[0]", 3), ("m[1]", 3), ("text", 6), ("shared", 4)]
       for index in range(count)},
}
SET_AT_START = {"total", "heap->key", "heap->size", *(f"shared[{index}]" for index in range(4))}
START = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct point { int x, y; };
struct node { int key; short size; };
int total, shared[4];
static void set(int *to, int value) { *to = value; }
int main(void)
{
    struct node *heap = calloc(1, sizeof *heap);
    int a, b, v[5], m[2][3];
    struct point p;
    char text[6];
"""


def statement(chance, are_set):
    """Gives one, and the cells that it writes. Values repeat, and 0 is often there already."""
    numbers = [cell for cell in CELLS if not cell.startswith("text")]
    words = [cell for cell in numbers if cell != "heap->size"]
    value, cell, word = map(chance.choice, ([0, 0, 1, 7, -3], numbers, words))
    known, count = chance.choice(sorted(are_set & set(numbers))), chance.randrange(1, 5)
    return chance.choice([
        (f"{cell} = {value};", [cell]),
        (f"{cell} = {known};", [cell]),
        (f"{known} += {value or 2};", [known]),
        (f"*(volatile int *)&{word} = {value};", [word]),
        (f"set(&{word}, {value});", [word]),
        (f"text[{count}] = 'q';", [f"text[{count}]"]),
        (f"p = (struct point){{{value}, {count}}};", ["p.x", "p.y"]),
        (f"memset(v, 0, {count} * sizeof *v);", [f"v[{index}]" for index in range(count)]),
        (f'strcpy(text, "{"wxyz"[:count]}");', [f"text[{index}]" for index in range(count + 1)]),
        (f'sscanf("{value}", "%d", &{word});', [word]),
    ])


def generate(seed):
    """Gives the source, and for each statement the cells that it writes and those then set."""
    chance, are_set, source, effects = random.Random(seed), set(SET_AT_START), START, []
    for number in range(STATEMENTS):
        text, written = statement(chance, are_set)
        are_set |= set(written)
        effects.append((set(written), sorted(are_set)))
        source += (f"    {text} /* statement {number}. */\n"
                   f'    printf("{"%d " * len(are_set)}\\n", {", ".join(sorted(are_set))});\n')
    return source + "}\n", effects


def drawn(step, cell):
    """None if it is not set, or if the program never uses it and so it has no address."""
    name, index = CELLS[cell]
    row = next(iter(slots(step, name.removeprefix("heap->"))), None)
    if row and index is not None:
        elements = [each for each in step["elements"] if row["low"] <= each["low"] < row["high"]]
        row = elements[index] if elements else None
    return None if not row or not row["low"] or "unset" in row["marks"] else row


def number_in(cell):
    text = cell["value"]
    return 0 if text == "\\0" else ord(text) if text.isalpha() else int(text)


@pytest.mark.parametrize("seed", range(8))
def test_values_are_those_printed_and_marks_those_written(trace, tmp_path, seed):
    source, effects = generate(seed)
    (tmp_path / "made.c").write_text(source)
    page = trace(tmp_path / "made.c", "--unfold", "--cflags=-w", *["--static"] * (seed % 4 == 3))
    printed = page.result.stdout.splitlines()
    assert len(printed) == STATEMENTS
    for number, ((written, are_set), line) in enumerate(zip(effects, printed)):
        first = page.at(f"statement {number}.")[0]["number"]
        after = next(step for step in page.steps[first:] if "printf" in step["source"])
        shown = {cell: found for cell in CELLS if (found := drawn(after, cell))}
        assert {cell: number_in(found) for cell, found in shown.items()} == dict(
            zip(are_set, map(int, line.split())))
        assert written == {cell for step in page.steps[first:after["number"]] for cell in CELLS
                           if (found := drawn(step, cell)) and found["changed"]}
        assert not any(found["changed"] for cell in CELLS if after["number"] < len(page.steps)
                       and (found := drawn(page.steps[after["number"]], cell)))
