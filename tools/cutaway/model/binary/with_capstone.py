"""Decodes for instructions.py with Capstone."""

import functools
import sys
import warnings
from collections.abc import Iterator
from typing import Any


@functools.cache
def _decoder(syntax: str = "INTEL") -> Any:
    # Capstone 4 imports distutils. Where Python still has that, setuptools would put its own in its
    # place, which takes longer than all the rest of a report.
    if sys.version_info < (3, 12) and (hack := sys.modules.get("_distutils_hack")):
        hack.remove_shim()
    warnings.filterwarnings("ignore", ".*distutils", DeprecationWarning)
    import capstone
    decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_32)
    decoder.detail, decoder.syntax = True, getattr(capstone, f"CS_OPT_SYNTAX_{syntax}")
    return decoder


def _operand(decoded: Any, operand: Any) -> object:
    from capstone import x86_const

    def name(number: int) -> str | None:
        return str(decoded.reg_name(number)) if number else None

    if operand.type == x86_const.X86_OP_REG:
        return name(operand.reg) or ""
    if operand.type == x86_const.X86_OP_IMM:
        return operand.imm
    place = operand.mem
    return (name(place.base), place.disp, name(place.index), place.scale, name(place.segment),
            operand.size)


def decode(code: bytes, address: int) -> Iterator[tuple[int, str, list[object]]]:
    """Each instruction's size, operation and operands, in Intel's order."""
    for decoded in _decoder().disasm(code, address):
        operation = decoded.mnemonic.removeprefix("notrack ").removeprefix("bnd ")
        yield (decoded.size, "ret" if operation == "repz ret" else operation,
               [_operand(decoded, each) for each in decoded.operands])


def spelled(code: bytes, address: int, is_intel: bool) -> str:
    decoder = _decoder() if is_intel else _decoder("ATT")
    *_, mnemonic, operands = next(decoder.disasm_lite(code, address))
    return f"{mnemonic} {operands}".replace(" ptr ", " ").strip()
