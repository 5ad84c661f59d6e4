"""What unoptimised code has put on the stack for the calls that it is preparing."""

from dataclasses import dataclass, replace

from .code import Code, Instruction, code_at, esp_change
from .data import WORD
from .symbols import function_block, per_program


@dataclass(frozen=True)
class Pushed:
    size: int
    is_padding: bool  # gcc keeps esp a multiple of 16 at each call


Pile = tuple[Pushed, ...]  # from esp upward


@per_program
def piles(code: Code) -> dict[int, Pile]:
    """The pile before each instruction. The prologue's own pushes lie at its far end."""
    before: dict[int, Pile] = {}
    pile: Pile = ()
    for instruction in code.instructions:
        pile = before.setdefault(instruction.address, pile)
        pile = _after(instruction, pile)
        if instruction.operation.startswith("j") and instruction.target:
            before.setdefault(instruction.target, pile)
    return before


def _after(instruction: Instruction, pile: Pile) -> Pile:
    operation, operands = instruction.operation, instruction.operands
    if operation.startswith("push"):
        return (Pushed(WORD, False), *pile)
    if operation.startswith("pop"):
        return _drop(pile, WORD)
    if operation == "call":
        target = instruction.target
        callee = code_at(target) if target and function_block(target) else None
        return _drop(pile, callee.popped_by_return if callee else 0)
    if (change := esp_change(instruction)) is not None:
        return _drop(pile, change) if change >= 0 else (Pushed(-change, True), *pile)
    if operation == "leave" or operands[-1:] == ("%esp",):
        return ()
    if pile and pile[0].is_padding and any("%esp" in operand for operand in operands):
        # The room was made for a float or a struct, which is now being copied in.
        return (replace(pile[0], is_padding=False), *pile[1:])
    return pile


def _drop(pile: Pile, size: int) -> Pile:
    while pile and size >= pile[0].size:
        size, pile = size - pile[0].size, pile[1:]
    return (replace(pile[0], size=pile[0].size - size), *pile[1:]) if pile else ()
