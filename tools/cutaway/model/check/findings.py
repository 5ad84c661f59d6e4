"""Turns the record of a mistake into a finding."""

from collections.abc import Callable

from ..crash.data import Deed, Evidence, Finding
from ..crash.heap_findings import position
from ..facts import Fact
from . import bounds, unset
from .data import Caught, Proof
from .mistake import Mistake

OF_CONVENTION = ("WRONG_ESP", "WRONG_RETURN", "WRONG_REGISTER", "WRONG_DIRECTION", "WRONG_X87",
                 "WRONG_ALIGNMENT", "POPPED_FOR_C")


def _closed_file(mistake: Mistake) -> Finding:
    return mistake.finding(None, block=mistake.block)


def _second_free(mistake: Mistake) -> Finding:
    block = mistake.block
    return mistake.finding(Fact(Deed.FREED_TWICE), Fact(
        Evidence.FREED_BEFORE, address=mistake.address, size=block and block.size), block=block)


def _not_a_block(mistake: Mistake) -> Finding:
    block, address = mistake.block, mistake.address
    what = position(address, block) if block else mistake.snapshot.whereis(address).what
    return mistake.finding(Fact(Deed.NOT_FROM_MALLOC),
                           Fact(Evidence.POINTER_IS, address=address, what=what), block=block)


def _wrong_partner(mistake: Mistake) -> Finding:
    block = mistake.block
    giver = block.allocated.through if block and block.allocated else None
    return mistake.finding(Fact(Caught.WRONG_PARTNER, giver=giver) if giver else None, block=block)


def _overflow(mistake: Mistake) -> Finding:
    left, right, operation = mistake["left"], mistake["right"], chr(mistake["operation"])
    exact = {"+": left + right, "-": left - right, "*": left * right}.get(operation, -left)
    type = mistake.text("type").strip("'")
    return mistake.finding(
        Fact(Caught.OVERFLOW, left=left, operation=operation, right=right, type=type),
        Fact(Proof.RESULT, exact=exact, type=type,
             limit=(1 << mistake.size - 1) - 1 if exact > 0 else -1 << mistake.size - 1))


def _shift(mistake: Mistake) -> Finding:
    left, right, type = mistake["left"], mistake["right"], mistake.text("type").strip("'")
    kind = (Proof.SHIFT_COUNT if not 0 <= right < mistake.size else
            Proof.NEGATIVE_SHIFTED if left < 0 else Proof.SHIFTED_OUT)
    return mistake.finding(Fact(Caught.SHIFT, left=left, right=right),
                           Fact(kind, type=type, width=mistake.size, last=mistake.size - 1))


EXPLAINERS: dict[str, Callable[[Mistake], Finding]] = {
    "BAD_ACCESS": bounds.bad_access, "BAD_INDEX": bounds.bad_index, "BAD_LENGTH": bounds.bad_length,
    "PAST_MEMBER": bounds.past_member, "BAD_ARGUMENT": bounds.bad_argument,
    "UNSET_VALUE": unset.unset_value, "NO_RESULT": unset.no_result,
    "NO_TERMINATOR": unset.no_terminator, "CLOSED_FILE": _closed_file, "SECOND_FREE": _second_free,
    "NOT_A_BLOCK": _not_a_block, "WRONG_PARTNER": _wrong_partner, "OVERFLOW": _overflow,
    "BAD_SHIFT": _shift,
}
