"""What a file holds, by the end of its name; and the one encoding that no compiler reads."""

import codecs
import enum
import os
import re

SHARED_LIBRARY = re.compile(r"\.so(\.\d+)*$")


class Language(enum.Enum):
    C = (".c",)
    CPP = (".cpp", ".cc", ".cxx", ".c++")
    NASM = (".asm", ".nasm")
    GAS = (".s",)
    PASCAL = (".pas", ".pp", ".p")
    HEADER = (".h", ".hh", ".hpp", ".hxx", ".inc")
    COMPILED = (".o", ".a")


ASSEMBLY = (Language.NASM, Language.GAS)


def language_of(name: str) -> Language | None:
    """Capitals make no difference, except that .C is C++, as it is for gcc."""
    if name.endswith(".C"):
        return Language.CPP
    if SHARED_LIBRARY.search(name):
        return Language.COMPILED
    return next((each for each in Language if name.lower().endswith(each.value)), None)


def encoding_problem(name: str) -> str | None:
    """Says so if the text file NAME is in UTF-16, which PowerShell's > writes."""
    if not os.path.isfile(name) or not os.access(name, os.R_OK):
        return None
    with open(name, "rb") as file:
        start = file.read(4)
    has_no_mark = re.fullmatch(rb"(?:[\t-~]\0){2}|(?:\0[\t-~]){2}", start)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or has_no_mark:
        return f"{name} is saved as UTF-16; save it again as UTF-8"
    return None
