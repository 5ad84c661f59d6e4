"""What a report on assembly needs, since assembly has no variables, and the slips that it invites.
"""

from ..binary.instructions import CALLEE_SAVED
from ..data import WORD, Value
from ..facts import Fact
from ..snapshot import Snapshot
from .data import Deed, Evidence, Facts, Finding

SHOWN = ("eax", "ebx", "ecx", "edx", "esi", "edi", "ebp", "esp")
FEWEST_ARGUMENTS, MOST_ARGUMENTS = 2, 6
RUN_TOGETHER = [f"{word}.{name}" for word in ("section", "SECTION", "segment")
                for name in ("data", "bss")]


def registers(snapshot: Snapshot, level: int) -> list[Value]:
    """A function that has been called since may have changed all that it need not preserve."""
    activation = snapshot.stack[level]
    return [snapshot.values.word(name, activation.register(name).to_bytes(WORD, "little"))
            for name in SHOWN
            if activation.frame.was_interrupted or name in (*CALLEE_SAVED, "esp")]


def arguments(snapshot: Snapshot, level: int) -> list[Value]:
    """The words above the return address, as far as the function reads them."""
    activation = snapshot.stack[level]
    if not activation.entry_esp:
        return []
    base, origin = ("ebp", activation.ebp) if activation.ebp else ("esp", activation.esp)
    used = activation.code.ebp_references if activation.code and activation.ebp else []
    count = max([FEWEST_ARGUMENTS, *((origin + each.offset - activation.entry_esp) // WORD
                                     for each in used)])
    slots = (activation.entry_esp + WORD * n for n in range(1, min(count, MOST_ARGUMENTS) + 1))
    return [snapshot.values.untyped(f"[{base}{at - origin:+}]", at, WORD) for at in slots]


def slip(snapshot: Snapshot, facts: Facts) -> Finding | None:
    image, pc = snapshot.files.executable, facts["pc"]
    if not image:
        return None
    if facts["cause"] == "privileged-instruction" and (instruction := image.instruction_at(pc)):
        if instruction.operation == "int" and isinstance(vector := instruction.destination, int):
            return Finding(facts["cause"], Fact(Deed.WRONG_VECTOR, vector=vector % 256),
                           [Fact(Evidence.VECTOR, vector=vector % 256)])
    label = image.label_at(facts["address"]) if facts["cause"] == "write-to-read-only" else None
    if label and label.section.is_code and image.is_own_assembly(pc):
        name = label.name.rpartition(".")[2] or label.name
        typos = [Fact(Evidence.TAKEN_FOR_LABEL, name=each) for each in RUN_TOGETHER
                 if image.labels.address_of(each)]
        return Finding(facts["cause"], Fact(Deed.WROTE_TO_TEXT, name=name, has_typo=bool(typos)),
                       [Fact(Evidence.IN_TEXT, name=name, section=label.section.name), *typos[:1]])
    return None
