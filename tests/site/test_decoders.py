"""A browser decodes instructions with iced-x86, and must get what Capstone gives the desktop."""

import ast
import re
import subprocess
from pathlib import Path

import elftools
import pytest
from elftools.elf.elffile import ELFFile

from cutaway.base.paths import BUILD, ROOT
from in_browser import under_pyodide

# Here the two spell the same thing differently, as in `lodsb al, [esi]` and `lodsb [esi]`.
SPELLED_OTHERWISE = re.compile(r"(rep\w* )?(lods|stos|scas)|xchg|mov ds|push 7|"
                               r"repz ret|lea esi, cs:|s[ah][lr] .*, 1$")
IN_ANY_ORDER = re.compile(r"xchg eax, e..$|xchg e.., eax$")  # Capstone's versions differ
LISTING = """if True:
    from cutaway.model.binary.instructions import decode, spelled
    START = 0x08049000
    listing = {}
    for each in decode(code, START):
        own = code[each.address - START:each.end - START]
        if own not in listing:
            listing[own] = (repr(each), *(spelled(own, each.address, is_intel)
                                          for is_intel in (True, False)))
"""


@pytest.fixture(scope="module")
def listings(tmp_path_factory):
    """Of all the lessons' code, and of instructions that only people write."""
    folder = tmp_path_factory.mktemp("decoders")
    subprocess.run(["nasm", "--before", "bits 32", "-o", folder / "code",
                    Path(__file__).parent / "by_hand.asm"], check=True)
    with (folder / "code").open("ab") as code:
        for source in sorted(ROOT.glob("user/lessons/*.c")):
            with (BUILD / "root/home" / source.stem).open("rb") as lesson:
                code.write(ELFFile(lesson).get_section_by_name(".text").data())
    exec(LISTING, desktop := {"code": (folder / "code").read_bytes()})
    printed = under_pyodide(f"code = open('{folder.name}/code', 'rb').read()\n{LISTING}"
                            "print(listing)", folder, elftools.__path__[0])
    return desktop["listing"], ast.literal_eval(printed)


@pytest.mark.parametrize("column", range(3), ids=["decoded", "Intel", "AT&T"])
def test_the_decoders_agree(listings, column):
    desktop, browser = listings
    assert len(desktop) > 3000 and list(desktop) == list(browser)
    assert [(desktop[code][column], browser[code][column]) for code in desktop
            if desktop[code][column] != browser[code][column]
            and not (SPELLED_OTHERWISE if column else IN_ANY_ORDER).match(desktop[code][1])] == []
