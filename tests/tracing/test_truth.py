"""What a step draws is what the program has done."""

from tracing.browser import PROGRAMS, arrow_from, card_at, slot, slots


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
    assert "".join(cell["value"] for cell in step["elements"] if cell["changed"]) == "hello!!\\0"


def test_what_constructs_the_globals_is_no_step_and_no_caller(trace):
    page = trace(PROGRAMS / "globals.cpp")
    assert page.steps[0]["live"][0].startswith("Point::Point(") and len(page.steps[0]["live"]) == 1
    assert page.at("std::cout")[0]["live"] == ["main()"]


def test_a_returned_struct_has_a_value(trace):
    captions = [step["caption"] for step in trace(PROGRAMS / "globals.cpp").at("Point there")]
    assert any("{x = 3, y = 1}" in caption for caption in captions), captions


def marked(step):
    """The variables' cells, and not the arguments that a line has pushed."""
    return [each["name"] or each["value"] for each in step["slots"] + step["elements"]
            if each["changed"] and each["name"] not in ("argument", "temporary")]


def test_only_what_was_written_is_marked_and_the_rest_is_not_set_yet(trace):
    page = trace(PROGRAMS / "unset_variables.c", "--", "one")
    step = page.at("const char *msg")[0]
    assert marked(step) == ["pw"] and slot(step, "who")["note"] == "not set yet"
    step = page.at("who.age = 36")[0]
    assert marked(step) == ["A", "d", "a", "\\0"] and slot(step, "who.name")["value"] == '"Ada"'
    assert slot(step, "who.age")["note"] == slot(step, "who.home")["note"] == "not set yet"
    step = page.at("for (int j")[0]
    assert marked(step) == ["i"] and slot(step, "j")["note"] == "not set yet"
    assert slot(step, "m")["note"] == "not set yet"
    step = page.at("for (int j")[1]
    row = slot(step, "m[0]")
    assert marked(step) == ["0"] and slot(step, "m[1]")["note"] == "not set yet"
    assert [each["value"] for each in step["elements"]
            if row["low"] <= each["low"] < row["high"]] == ["0", "?", "?"]


def test_argv_and_its_strings_are_drawn(trace):
    step = trace(PROGRAMS / "unset_variables.c", "--", "one").at("printf")[0]
    assert arrow_from(step, slot(step, "argv"))["target"] == slot(step, "argv[0]")["low"]
    target = arrow_from(step, slot(step, "argv[1]"))["target"]
    assert [each["value"] for each in step["slots"] if each["low"] == target] == ['"one"']
    assert "null" in slot(step, "argv[2]")["marks"]


def test_a_pointer_into_a_literal_leads_to_a_character_of_that_literal(trace):
    step = trace(PROGRAMS / "unset_variables.c", "--", "one").at("printf")[0]
    target = arrow_from(step, slot(step, "msg"))["target"]
    assert [each["value"] for each in step["elements"] if each["low"] == target] == ["w"]
    assert [each["value"] for each in step["slots"] if "world" in each["value"]] == [
        '"hello, world"']


def test_a_container_shows_its_value_and_opens_to_its_pointers(trace):
    page = trace(PROGRAMS / "containers.cpp")
    step = page.at("std::cout")[0]
    assert [slot(step, name)["value"] for name in ("v", "s", "big")] == [
        "{11, 25}", '"hello world"', '"a string that is too long for the small buffer"']
    block = card_at(step, arrow_from(step, slot(step, "v"))["target"])
    assert [each["value"] for each in step["elements"]
            if block["low"] <= each["low"] < block["high"]] == ["11", "25", "", ""]
    assert marked(page.at("pop_back")[0]) == ["v", "25"] and "_M_" not in str(page.steps)
    page.open(f"#step={step['number']}").find("#memory .container .box").click()
    assert all(name in page.text("#memory") for name in ("v.start", "v.finish", "v.end_of_storage",
                                                         "s.buffer", "big.capacity"))


def test_a_vector_of_structs_shows_every_element(trace):
    step = trace(PROGRAMS / "vector_of_structs.cpp").at("std::cout")[0]
    assert [slot(step, name)["value"] for name in ("[0]", "[1]")] == [
        "{x = 1, y = 2}", "{x = 3, y = 4}"]


def test_the_nodes_of_other_containers_show_their_values(trace):
    step = trace(PROGRAMS / "nodes.cpp", "--unfold").at("return 0")[0]
    assert sorted(each["value"] for each in slots(step, "value")) == ["5", "8", "9"]
    assert slot(step, "value.second")["value"] == "97 'a'"
    assert [each["value"] for each in step["elements"] if each["value"].isdigit()] == ["6", "7"]
    assert marked(step) == ["numbers", "value"]


def test_a_write_within_a_fold_marks_the_fold(trace):
    page = trace(PROGRAMS / "change_in_a_fold.c")
    assert marked(page.at("strcpy")[0]) == ["cls…"]
    assert marked(page.at("name[3] = 0")[0]) == ["…"]


def test_a_library_may_set_a_variable_to_the_value_that_was_there(trace):
    page = trace(PROGRAMS / "libraries_write.c", input="0 ab\n")
    step = page.at("clock_getres")[0]
    assert marked(step) == ["0", "a", "b", "\\0"] and slot(step, "never")["note"] == "not set yet"
    assert [each["value"] for each in step["elements"]].count("?") == 2 + 5
    seconds = slot(page.at('printf("%d %s')[0], "never.tv_sec")  # which was 0 before, too
    assert seconds["value"] == "0" and "unset" not in seconds["marks"]


def test_a_signal_between_two_steps_repeats_neither(trace):
    page = trace(PROGRAMS / "libraries_write.c", input="0 ab\n")
    assert len(page.at("alarms +=")) == 1 and len(page.at("return 2 * number")) == 20
    assert sum("twice has just been called" in step["caption"] for step in page.steps) == 20
