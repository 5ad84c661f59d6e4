"""Explains the use of a value that was never set: which variable, and where it came from."""

import re
from pathlib import Path

from cutaway.base.confinement import may_read
from ..binary.entries import value_of
from ..binary.scopes import Variable
from ..crash.data import Advice, Finding, Related, Site
from ..data import WORD
from ..facts import Fact, Where
from ..places import path_within
from .data import Caught, Proof
from .mistake import Mistake


def _name_on_line(mistake: Mistake, address: int) -> str | None:
    holders = [(part.size, name) for name, part in mistake.parts_of_line()
               if part.address is not None and 0 <= address - part.address < part.size]
    if holders:
        return min(holders)[1]
    return next((f"*{value.name}" for value in mistake.pointers_on_line()
                 if value.pointer == address), None)


def _declared(mistake: Mistake, address: int, pc: int, ebp: int) -> tuple[str, Site] | None:
    """The local that the code at PC has read. Its function may have returned since."""
    snapshot = mistake.snapshot
    function = snapshot.files.function_at(pc)
    homes: list[tuple[Variable, int]] = []
    for scope in function.around(pc) if function else []:
        homes += [(each, ebp + (each.ebp_offset or 0) if each.cfa_offset is None
                   else ebp + 2 * WORD + each.cfa_offset) for each in scope.variables
                  if not each.is_indirect and (each.ebp_offset or each.cfa_offset)]
    if (layout := snapshot.stack.layout_containing(address)) and not any(
            0 <= address - home < each.type.size for each, home in homes):
        homes, pc = [(each.variable, each.address) for each in layout.slots
                     if each.variable], layout.activation.code_address
    for variable, home in homes:
        if 0 <= address - home < max(variable.type.size, variable.type.is_dynamic << 30):
            site = mistake.tracer.site_at(pc)
            site.line = value_of(variable.entry, "decl_line") or site.line
            path = path_within(variable.type, address - home, mistake.size or None)
            return (variable.name + path, site) if site.is_own else None
    return None


def _was_given_to_scanf(mistake: Mistake, name: str, declared: Site) -> bool:
    line = mistake.snapshot.files.line_at(declared.pc)
    if not line or not may_read(line.file.path):
        return False
    text = Path(line.file.path).read_text(errors="replace").split("\n")
    given = re.compile(rf"scanf\s*\(.*[&,]\s*{re.escape(re.split('[.[]', name)[0])}\b")
    return any(map(given.search, text[(declared.line or 1) - 1:line.number]))


def unset_value(mistake: Mistake) -> Finding:
    origin = mistake.record["origin"]
    address, pc, ebp = (int(origin[name]) for name in ("address", "pc", "ebp"))
    declared = _declared(mistake, address, pc, ebp)
    block = None if declared else mistake.snapshot.heaps.block_at(address)
    source = declared[0] if declared else mistake.snapshot.whereis(address).what
    name: Fact | str | None = _name_on_line(mistake, address)
    evidence = [Fact(Proof.STILL_UNSET, what=source)] if block else []
    if declared and (not name and address == mistake.address or declared[0].startswith(f"{name}[")):
        name = declared[0]
    elif not name and address != mistake.address:
        reader = mistake.tracer.site_at(pc).function
        evidence = [Fact(Proof.COPY, what=source, function=reader)]
        name = _name_on_line(mistake, mistake.address) or declared and Fact(
            Where.IN_FRAME, function=declared[1].function, what=source)
    deed = Fact(Caught.UNSET, name=name) if name else None
    finding = mistake.finding(deed, *evidence, block=block)
    if declared:
        finding.related = [(Fact(Related.DECLARED), declared[1])]
        finding.advice = [Advice.CHECK_SCANF] * _was_given_to_scanf(mistake, *declared)
    return finding


def no_result(mistake: Mistake) -> Finding:
    pc = int(mistake.record["origin"]["pc"])
    site = mistake.tracer.site_at(pc) if pc else None
    finding = mistake.finding(Fact(Caught.NO_RESULT, function=site.function) if site else None)
    finding.related = [(Fact(Related.RETURNED_NOTHING), site)] if site else []
    finding.advice = [Advice.RETURN]
    return finding


def no_terminator(mistake: Mistake) -> Finding:
    name = _name_on_line(mistake, mistake.address)
    return mistake.finding(
        Fact(Caught.NO_TERMINATOR, name=name.removeprefix("*")) if name else None,
        Fact(Proof.CHARACTERS, count=mistake.size, is_unset=bool(mistake["left"])),
        block=mistake.block)
