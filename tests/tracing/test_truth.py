"""What a step draws is what the program has done."""

from tracing.browser import PROGRAMS, arrow_from, card_at, slot


def test_a_write_after_the_end_of_a_string_is_drawn_and_marked(trace):
    page = trace(PROGRAMS / "char_grid.c")
    for next_line, written in [("= 'O'", "X"), ("board[2][1]", "O"), ("char word", "X"),
                               ("struct rec r", "s"), ("printf", "z")]:
        cells = page.at(next_line)[0]["elements"]
        assert [cell["value"] for cell in cells if cell["changed"]] == [written]


def test_a_block_that_has_joined_the_top_leaves_its_pointer_dangling(trace):
    step = trace(PROGRAMS / "freed_into_top.c").at("return 0")[0]
    arrow = arrow_from(step, slot(step, "a"))
    assert arrow["kind"] == "dangling" and card_at(step, arrow["target"])["title"].startswith("top")


def test_a_block_that_is_used_again_has_the_type_of_its_new_pointer(trace):
    page = trace(PROGRAMS / "reused_block.c")
    for step in page.at("strcpy")[0], page.at("return 0")[0]:
        assert card_at(step, int(slot(step, "s")["value"], 16))["title"] == "char[8]"
    assert "".join(cell["value"] for cell in step["elements"] if cell["changed"]) == "hello!!"


def test_what_constructs_the_globals_is_no_step_and_no_caller(trace):
    page = trace(PROGRAMS / "globals.cpp")
    assert page.steps[0]["live"][0].startswith("Point::Point(") and len(page.steps[0]["live"]) == 1
    assert page.at("std::cout")[0]["live"] == ["main()"]


def test_a_returned_struct_has_a_value(trace):
    captions = [step["caption"] for step in trace(PROGRAMS / "globals.cpp").at("Point there")]
    assert any("{x = 3, y = 1}" in caption for caption in captions), captions
