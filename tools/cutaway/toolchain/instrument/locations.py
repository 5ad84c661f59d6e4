"""Mends gcc's debug information for the variables that it has put guards around. gcc gives their
places from a register that is soon reused, or not at all; but it also lists them for the run-time
library. This reads the comments that -dA writes beside DWARF 4."""

import re
from collections.abc import Iterator

from .frame import GUARDED_FRAME

FRAME = re.compile(r"^(\.LFB\d+):\n((?:(?!\.LFE).*\n)*?)" + rf"\tmovl\t\{GUARDED_FRAME}, .*\n"
                   r"(?:.*\n)*?\tmovl\t\$(\.LC\d+), 4\(", re.MULTILINE)
LIST = re.compile(r'^(\.LC\d+):\n((?:\t\.ascii\t"(?:.*)"\n)*\t\.string\t"(?:.*)")', re.MULTILINE)
ENTRY = re.compile(r"^(?=\t\.uleb128 \w+\t# \(DIE \()", re.MULTILINE)
HEAD = re.compile(r"\t\.uleb128 (\w+)\t# \(DIE \((\w+)\) DW_TAG_(\w+)\)\n")
WORD = re.compile(r"(?<=\t\.long\t)0x\w+(?=\t# (DW_AT_\w+)\n)")
LOCATION = re.compile(
    r"^\t\.uleb128 \w+\t# DW_AT_location\n(?:(?!.*# (?:DW_AT_|end of)).*\n)*", re.M)
ABBREVIATION = re.compile(
    r"\t\.uleb128 (\w+)\t# \(abbrev code\)\n((?:\t\.(?:uleb128|byte).*#.*\n)*)")
LOCATION_FORM = "\t.uleb128 0x2\t# (DW_AT_location)\n\t.uleb128 0x18\t# (DW_FORM_exprloc)\n"
REFERENCE_FORM = "\t.uleb128 0x13\t# (DW_FORM_ref4)\n"
DW_OP_BREG5 = 0x75


def _guarded_variables(text: str) -> dict[str, dict[str, int]]:
    """By the label of each function: the offset from ebp of each NAME:LINE."""
    lists = {label: "".join(re.findall('"(.*)"', parts)) for label, parts in LIST.findall(text)}
    found = {}
    for function, prologue, label in FRAME.findall(text):
        bases = re.findall(r"\tleal\t(-\d+)\(%ebp\)", prologue)
        listed = re.findall(r" (\d+) \d+ \d+ (\S+)", lists.get(label, "")) if bases else []
        found[function] = {name: min(map(int, bases)) + int(offset) for offset, name in listed}
    return found


def _name_and_line(entry: str) -> str:
    name = re.search(r'# DW_AT_name: "(.*)"|"(.*)\\0"\t# DW_AT_name', entry)
    line = re.search(r"(\w+)\t# DW_AT_decl_line", entry)
    return f"{name[1] or name[2]}:{int(line[1], 0)}" if name and line else ""


def _with_labels(entry: str, abbreviation: str) -> str:
    """Entries move, so a reference to one becomes a label."""
    def word(found: re.Match[str]) -> str:
        is_reference = f"({found[1]})\n{REFERENCE_FORM}" in abbreviation
        return f".Lentry{found[0]}-.Ldebug_info0" if is_reference else found[0]

    return WORD.sub(word, entry)


def _mended_entries(entries: list[str], functions: dict[str, dict[str, int]],
                    abbreviations: dict[str, str], copied: dict[str, int]) -> Iterator[str]:
    """An entry with a new location needs a new abbreviation: COPIED gets the old and new codes."""
    heads = [head for entry in entries if (head := HEAD.match(entry))]
    by_offset = {head[2]: head.string for head in heads}
    scopes: list[tuple[str, dict[str, int]]] = [("", {})]  # the functions around an entry
    for head in heads:
        code, offset, tag = head.groups()
        entry = head.string
        if tag == "subprogram" and (label := re.search(r"(\.LFB\d+)\t# DW_AT_low_pc", entry)):
            scopes.append((offset, functions.get(label[1], {})))
        origin = re.search(r"(\w+)\t# DW_AT_abstract_origin", entry)
        place = scopes[-1][1].get(_name_and_line(by_offset.get(origin[1], "") if origin else entry))
        if tag in ("variable", "formal_parameter") and place is not None:
            new_code = copied.setdefault(code, len(abbreviations) + 1 + len(copied))
            entry = (f"\t.uleb128 {new_code}\n\t.uleb128 .Lplace_end{offset}-.Lplace{offset}\n"
                     f".Lplace{offset}:\n\t.byte {DW_OP_BREG5}\n\t.sleb128 {place}\n"
                     f".Lplace_end{offset}:\n" + LOCATION.sub("", entry[head.end():]))
        for ended in re.findall(r"# end of children of DIE (\w+)", entry):
            scopes = [scope for scope in scopes if scope[0] != ended]
        yield f".Lentry{offset}:\n" + _with_labels(entry, abbreviations[code])


def mend_locations(text: str) -> str:
    parts = re.fullmatch(r"(.*\n\.Ldebug_info0:\n)\t\.long\t\w+(.*?)(\t\.section\t\.debug_abbrev.*?"
                         r"\.Ldebug_abbrev0:\n)(.*)", text, re.DOTALL)
    functions = _guarded_variables(parts[1]) if parts else {}
    if not parts or not functions:
        return text
    code, info, between, rest = parts.groups()
    header, *entries = ENTRY.split(info)
    abbreviations = dict(ABBREVIATION.findall(rest))
    copied: dict[str, int] = {}
    info = "".join(_mended_entries(entries, functions, abbreviations, copied))
    new = ""
    for old, new_code in copied.items():
        tag, has_children, *attributes = abbreviations[old].splitlines(keepends=True)
        new += (f"\t.uleb128 {new_code}\n{tag}{has_children}{LOCATION_FORM}"
                f"{''.join(attributes).replace(LOCATION_FORM, '')}\t.byte 0, 0\n")
    return (f"{code}\t.long\t.Linfo_end-.Ldebug_info0-4{header}{info}.Linfo_end:\n"
            f"{between}{new}{rest}")
