"""frames, vmmap, pagewalk and whereis, checked against what the program says of itself."""

import os
import re
import shutil
import subprocess

import pytest

from cutaway.base.paths import BUILD, ROOT
from debug.driving import BEHAVIOURS, LIST, PROGRAMS, debug
from support import CUTAWAY, skip_if_gdb_lacks_xml_for

SLOT = re.compile(r"^  (0x\w{8})  (e[bs]p\S*) +(\S+(?: \S+)*)  +(.*)$", re.MULTILINE)


def slots_of(drawing, function):
    (frame,) = [each for each in drawing.split("\n\n") if re.match(rf"#\d+  {function}\b", each)]
    return {name: (int(address, 16), offset, value)
            for address, offset, name, value in SLOT.findall(frame)}


@pytest.fixture(scope="module", params=[[], ["--static"], ["--cflags=-fPIE -pie"]],
                ids=["dynamic", "static", "pie"])
def seen(request):
    commands = ["handle SIGUSR1 nostop", "break look", "continue", "frames", "up",
                "whereis dangling", "whereis block + 3", "whereis count", "whereis &table[9]",
                "whereis point", "whereis 16", "vmmap mapped", "info proc mappings",
                "pagewalk mapped", "print *mapped", "pagewalk (char *) mapped", "pagewalk &count",
                "cont", "frames 30", "c"]
    _, *answers = debug(PROGRAMS / "pointers.c", *commands, options=request.param)
    printed = re.findall(r"^([a-z_ ]+)=(0x\w+)$", "".join(answers), re.MULTILINE)
    return {**dict(zip(commands, answers, strict=True)),
            "printed": {name: int(address, 16) for name, address in printed}}


def test_slots_are_where_the_program_says(seen):
    point = slots_of(seen["frames"], "point")
    drawn = {**slots_of(seen["frames"], "main"), **slots_of(seen["frames 30"], "compare"),
             **slots_of(seen["frames 30"], "handler"), **point}
    assert len(seen["printed"]) == 22
    assert {name: drawn[name][0] for name in seen["printed"]} == seen["printed"]
    for address, offset, _ in point.values():
        assert address == seen["printed"]["saved ebp"] + int(offset.removeprefix("ebp") or 0)


def test_pointers_say_what_they_point_at(seen):
    slots = slots_of(seen["frames"], "point")
    targets = {name: value[len("0x00000000  "):] for name, (_, _, value) in slots.items()}
    expected = {
        "whole": "main's pair", "part": "main's pair.halves[1]", "dangling": "a dead frame",
        "global": "global table[3]", "file_static": "static fixed", "wild": "not mapped",
        "literal": r'read-only data  "two\nlines"', "saved ebp": "main's frame",
        "function": "look, pointers.c:21", "return address": "main, pointers.c:73",
        "kernel": "the kernel's 1 GB", "block": 'a heap block of 28 bytes  ""',
    }
    assert {name: targets[name] for name in expected} == expected


def test_frames_go_on_under_a_signal_and_glibc(seen):
    headings = " ".join(re.findall(r"^#\d+  ([^(\n]*)", seen["frames 30"], re.MULTILINE))
    assert re.search(r"look handler <signal frame> .*raise.* compare .*qsort.* main$", headings)
    assert slots_of(seen["frames 30"], "compare")["right"][2].endswith("main's numbers[1]")


def test_whereis(seen):
    assert "a dead frame\n  below esp" in seen["whereis dangling"]
    assert "byte 3 of a heap block" in seen["whereis block + 3"]
    assert seen["whereis count"].startswith(f"{seen['printed']['count']:#010x}  point's count\n")
    assert "global table[9]" in seen["whereis &table[9]"]
    assert "in the code region" in seen["whereis point"]
    assert "NULL + 16, never mapped" in seen["whereis 16"]


def test_vmmap_agrees_with_proc(seen):
    def pages(rows):
        return {(page, permissions) for start, end, permissions in rows
                for page in range(int(start, 16), int(end, 16), 4096)}

    drawn = re.findall(r"^(0x\w+)  (0x\w+) .* ([r-][w-][x-])  ", seen["vmmap mapped"], re.MULTILINE)
    listed = re.findall(r"(0x\w+) +(0x\w+) .* ([r-][w-][x-])p", seen["info proc mappings"])
    assert len(drawn) > 5 and pages(drawn) == pages(listed)
    assert re.search(r"r--  mapping +0 of 1 +<- 0x", seen["vmmap mapped"])


def test_looking_at_a_page_does_not_touch_it(seen):
    assert "The page has no frame yet" in seen["pagewalk mapped"]
    assert "= 0 " in seen["print *mapped"]
    assert seen["pagewalk (char *) mapped"] == seen["pagewalk mapped"]
    address = seen["printed"]["count"]
    assert f"index {address >> 22}, table index {address >> 12 & 1023}" in seen["pagewalk &count"]
    assert "present, writable, user, accessed, dirty\n  page frame" in seen["pagewalk &count"]


def test_pagewalk_leads_to_the_byte():
    """The kernel sees physical address P at 0xC0000000 + P."""
    read_there = ("python import re; walk = gdb.execute('pagewalk &list->value', to_string=True); "
                  "gdb.execute('x/d 0xC0000000 + ' + re.findall('0x[0-9a-f]+', walk)[-1])")
    *_, word = debug(LIST, "break total", "continue", "set var list->value = 123456", read_there,
                     options=["--kernel"])
    assert word.endswith("\t123456\n")


def test_help_and_mistakes():
    names = ["frames", "vmmap", "pagewalk", "whereis"]
    _, *answers = debug(LIST, *(f"help {name}" for name in names), "frames 0", "frames x",
                        "pagewalk", "whereis", "whereis nonsense", "vmmap 1.5")
    for name, answer in zip(names + ["frames", "frames", "pagewalk", "whereis"], answers):
        assert f"Usage: {name}" in answer
    assert 'No symbol "nonsense"' in answers[-2] and "not an address" in answers[-1]


def test_optimised_code_gets_what_can_be_known():
    *_, drawing = debug(LIST, "break malloc", "continue", "frames", options=["--cflags=-O2"])
    assert "(inlined it)" in drawing and "Optimised: variables may be" in drawing
    assert slots_of(drawing, "malloc")["return address"][2].endswith("list.c:13")


@pytest.mark.parametrize("flags, caller", [([], "main"), (["-s"], "code")], ids=["-g0", "stripped"])
def test_a_program_without_debug_information(tmp_path, flags, caller):
    subprocess.run(["i686-linux-gnu-gcc", *flags, "-o", tmp_path / "plain", LIST], check=True)
    opening, first, _, _, drawing = debug(tmp_path / "plain", "frames 1", "break printf",
                                          "continue", "frames 2")
    assert "Compile with -g" in opening
    assert re.search(r"return address +0x\w+  libc.so.6", first)  # so this is main
    assert slots_of(drawing, "printf")["return address"][2].endswith(caller)
    assert "saved ebp" in drawing and "No debug information" in drawing


def test_broken_and_deep_stacks():
    answers = debug(BEHAVIOURS, "continue", "frames", "run recurse", "frames", "break shared",
                    "run smash", "frames", arguments=["call-null"])
    assert "There is no code at this address." in answers[2] and "#1  calls_null" in answers[2]
    assert answers[4].count("  recurses(depth = ") == 8 and "More frames follow" in answers[4]
    assert slots_of(answers[7], "smashes")["return address"][2].startswith("0x41414141  not code")


def test_a_float_is_not_taken_for_a_pointer(tmp_path):
    source = tmp_path / "a float ü.c"
    source.write_bytes(b"\xef\xbb\xbffloat one(void) { return 1; }\r\n"
                       b"int main(int count, char **words) { return (count + 1.5f) * one(); }\r\n")
    *_, drawing = debug(source, "break one", "continue", "frames", options=["--cflags=-w"])
    assert re.search(r"temporary +2\.5\n", drawing)


@pytest.mark.parametrize("options", [[], ["--kernel"]], ids=["program", "kernel"])
@pytest.mark.parametrize("name", ["лаба 'a' $(x).c".encode(), b"\xeb\xe0.c"],
                         ids=["utf-8", "cp1251"])
def test_any_file_name_will_do(tmp_path, name, options):
    source = tmp_path / os.fsdecode(name)
    source.write_bytes(LIST.read_bytes())
    *_, drawing, regions = debug(source, "break total", "continue", "frames 2", "vmmap",
                                 options=options, errors="replace",
                                 env={**os.environ, "LC_ALL": "C"})
    assert "main's frame" in drawing and "  code  " in regions and "/home/" in regions


@pytest.mark.parametrize("options", [[], ["--kernel"]], ids=["program", "kernel"])
def test_so_will_any_name_of_the_checkout_and_of_tmpdir(tmp_path, options):
    skip_if_gdb_lacks_xml_for(*options)
    home = tmp_path / "курс"
    shutil.copytree(ROOT / "tools", home / "tools")
    shutil.copy(CUTAWAY, home)
    (home / "build").symlink_to(BUILD)
    result = subprocess.run([home / "cutaway", "debug", "--batch", *options, "--ex=break total",
                             "--ex=continue", "--ex=frames 2", LIST], capture_output=True,
                            env={**os.environ, "LC_ALL": "C", "TMPDIR": str(home)})
    assert b"main's frame" in result.stdout, result.stderr


def test_a_crash_in_hand_written_glibc_keeps_its_callers(tmp_path):
    source = tmp_path / "copy.c"
    source.write_text('#include <stdlib.h>\n#include <string.h>\n'
                      'int main(int n, char **v) { memcpy(malloc(10), "abc", -n); }\n')
    *_, backtrace = debug(source, "continue", "backtrace", options=["--cflags=-w"])
    assert re.search(r"#1 .* in main \(n=1, ", backtrace)


def test_a_freed_page_is_not_shown_as_zeros():
    answers = debug(PROGRAMS / "pointers.c", "break free", "continue", "finish", "break point",
                    "frame function point", "print *block", "whereis block",
                    options=["--heap", "page"])
    assert "Cannot access memory" in answers[6]
    assert "a free heap block" in answers[7] and "freed in point, pointers.c:64" in answers[7]


def test_bit_fields_of_every_kind(tmp_path):
    source = tmp_path / "bits.c"
    source.write_text("enum mode { OFF, ON = 5 };\nint main(void) {\n"
                      "struct { int n : 5; enum mode m : 3; _Bool b : 1; } s = {-3, ON, 1};\n"
                      "return s.n; }\n")
    *_, drawing = debug(source, "next", "frames 1")
    assert slots_of(drawing, "main")["s"][2].startswith("{n = -3, m = ON, b = true}")


def test_cpp_objects_are_named_as_in_the_source(tmp_path):
    source = tmp_path / "objects.cpp"
    source.write_text("#include <string>\n#include <vector>\nstd::string title;\n"
                      "struct Base { int inherited; }; struct Left : virtual Base { int left; };\n"
                      "struct Both : Left { int own; };\nint main() {\n"
                      "Both both{}; std::vector<int> numbers{4, 5};\n"
                      "return both.own; }\n")
    _, _, numbers, drawing, *places = debug(
        source, "next", "print numbers", "frames 1", "whereis &title", "whereis &both.left",
        "whereis &both.own")
    assert "= {4, 5}" in numbers and re.search(r"numbers +\{4, 5\}.*\n +elements .* heap", drawing)
    assert "_M_" not in drawing
    assert [place.splitlines()[0].partition("  ")[2] for place in places] == [
        "global title", "main's both.left", "main's both.own"]


def test_a_function_that_returns_a_string_has_no_abi_tag(tmp_path):
    source = tmp_path / "tagged.cpp"
    source.write_text("#include <string>\nstd::string title() { return {}; }\n"
                      "int main() { title(); }\n")
    *_, drawing = debug(source, "break title", "continue", "frames 1")
    assert drawing.startswith("#0  title()  tagged.cpp:2")


def test_a_trampoline_is_not_called_padding(tmp_path):
    source = tmp_path / "nested.c"
    source.write_text("static int apply(int (*f)(int)) { return f(1); }\n"
                      "int main(void) { int k = 2; int add(int x) { return x + k; }\n"
                      "return apply(add); }\n")
    *_, place, drawing = debug(source, "break apply", "continue", "whereis f", "frames")
    assert "main's trampoline" in place
    assert slots_of(drawing, "main")["trampoline"][0] == int(place.split()[0], 16)
