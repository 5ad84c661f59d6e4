"""What unoptimised code has put on the stack for the calls that it is preparing."""

import functools
from dataclasses import dataclass, replace

from ..binary.code import Code
from ..binary.image import Image
from ..binary.instructions import InMemory, Instruction
from ..data import WORD
from .depths import popped_by_callee


@dataclass(frozen=True)
class Pushed:
    size: int
    is_padding: bool  # gcc keeps esp a multiple of 16 at each call


Pile = tuple[Pushed, ...]  # from esp upward


@functools.lru_cache(maxsize=256)
def piles(image: Image, code: Code) -> dict[int, Pile]:
    """The pile before each instruction. The prologue's own pushes lie at its far end."""
    before: dict[int, Pile] = {}
    pile: Pile = ()
    for instruction in code.instructions:
        pile = before.setdefault(instruction.address, pile)
        pile = _after(image, instruction, pile)
        if instruction.operation.startswith("j") and instruction.target:
            before.setdefault(instruction.target, pile)
    return before


def _after(image: Image, instruction: Instruction, pile: Pile) -> Pile:
    operation = instruction.operation
    if operation.startswith("push"):
        return (Pushed(WORD, False), *pile)
    if operation.startswith("pop"):
        return _drop(pile, WORD)
    if operation == "call":
        return _drop(pile, popped_by_callee(image, instruction)) if pile else ()
    if (change := instruction.esp_change) is not None:
        return _drop(pile, change) if change >= 0 else (Pushed(-change, True), *pile)
    if operation == "leave" or instruction.destination == "esp":
        return ()
    registers = (each.base if isinstance(each, InMemory) else each for each in instruction.operands)
    if pile and pile[0].is_padding and "esp" in registers:
        # The room was made for a float or a struct, which is now being copied in.
        return (replace(pile[0], is_padding=False), *pile[1:])
    return pile


def _drop(pile: Pile, size: int) -> Pile:
    while pile and size >= pile[0].size:
        size, pile = size - pile[0].size, pile[1:]
    return (replace(pile[0], size=pile[0].size - size), *pile[1:]) if pile else ()
