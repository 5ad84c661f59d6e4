"""Decodes for instructions.py with iced-x86, a JavaScript module that the browser's worker lends
to Pyodide. It gives what Capstone would."""

import functools
import importlib
import re
from collections.abc import Iterator
from typing import Any

iced: Any = importlib.import_module("iced_x86")
to_js: Any = importlib.import_module("pyodide.ffi").to_js

AS_IN_CAPSTONE = {"pushad": "pushal", "popad": "popal", "pusha": "pushaw", "popa": "popaw",
                  "sal": "shl", "xlat": "xlatb"}
# Patterns in iced's text, and what Capstone has in their place.
RESPELLINGS = [
    (r" ptr ", " "), (r"^rep (?=ret)", ""), (r"^(push|pop)ad$", r"\1al"), (r"\btbyte", "xword"),
    (r"^xchgw? %?ax, %?ax$", "nop"), (r"^(f\w+) st, ", r"\1 "), (r"^(f\w+p) %st, ", r"\1 "),
    (r", %?st$", ""),
    (r"^(enter|leave|loop(?:n?e)?)l\b", r"\1"), (r"^(set\w+)b %", r"\1 %"), ("cww ", "cw "),
    (r"^(imul (\w+)), (-?\d\w*)$", r"\1, \2, \3"), (r"^(imul\w \$\S+ (%\w+))$", r"\1, \2")]
STRING_PLACES = {"MemorySegESI": "esi", "MemorySegEDI": "edi", "MemoryESEDI": "edi",
                 "MemorySegSI": "si", "MemorySegDI": "di", "MemoryESDI": "di"}


@functools.cache
def _name(enumeration: str, number: int) -> str:
    """JavaScript's enumerations also map their numbers to their names."""
    return str(getattr(getattr(iced, enumeration), str(number)))


@functools.cache
def _register(number: int) -> str | None:
    return re.sub(r"^st(\d)", r"st(\1)", _name("Register", number).lower()) if number else None


@functools.cache
def _size(memory_size: int) -> int:
    return int(iced.MemorySizeExt.size(memory_size))


def _decoded(code: bytes, address: int) -> Iterator[Any]:
    """Each is good until the next is asked for."""
    decoder = iced.Decoder.new(32, to_js(code), iced.DecoderOptions.NoInvalidCheck)
    instruction = iced.Instruction.new()
    decoder.ip = importlib.import_module("js").BigInt(address)
    try:
        while decoder.canDecode:
            decoder.decodeOut(instruction)
            if instruction.isInvalid:
                return
            yield instruction
    finally:
        decoder.free()
        instruction.free()


def _operand(instruction: Any, index: int) -> object:
    kind = _name("OpKind", instruction.opKind(index))
    if kind == "Register":
        return _register(instruction.opRegister(index))
    if kind.startswith("NearBranch"):
        return int(instruction.nearBranchTarget)
    if kind.startswith("Immediate"):
        return int(instruction.immediate(index))
    if kind.startswith("FarBranch"):
        return int(instruction.farBranch32)
    segment, size = _register(instruction.segmentPrefix), _size(instruction.memorySize)
    if kind in STRING_PLACES:
        return STRING_PLACES[kind], 0, None, 1, "es" if "MemoryES" in kind else segment, size
    return (_register(instruction.memoryBase), int(instruction.memoryDisplacement),
            _register(instruction.memoryIndex), instruction.memoryIndexScale, segment, size or 4)


def _operation(instruction: Any) -> str:
    name = _name("Mnemonic", instruction.mnemonic).lower()
    name = AS_IN_CAPSTONE.get(name, name)
    if instruction.hasLockPrefix:
        return f"lock {name}"
    if instruction.isStringInstruction and instruction.hasRepnePrefix:
        return f"repne {name}"
    if instruction.isStringInstruction and instruction.hasRepPrefix:
        return f"{'repe' if name.startswith(('cmps', 'scas')) else 'rep'} {name}"
    return name


def _operands(instruction: Any, operation: str) -> list[object]:
    operands = [_operand(instruction, index) for index in range(instruction.opCount)]
    if len(operands) == 2 and "st(0)" in operands and (
            operands[0] == "st(0)" or operation.endswith("p")):
        operands.remove("st(0)")  # it is understood
    return operands[::-1] if operation == "xchg" and instruction.length == 1 else operands


def decode(code: bytes, address: int) -> Iterator[tuple[int, str, list[object]]]:
    """Each instruction's size, operation and operands, in Intel's order."""
    for each in _decoded(code, address):
        yield each.length, (operation := _operation(each)), _operands(each, operation)


@functools.cache
def _formatter(is_intel: bool) -> Any:
    formatter = iced.Formatter.new(getattr(iced.FormatterSyntax, "Intel" if is_intel else "Gas"))
    formatter.hexPrefix, formatter.hexSuffix, formatter.uppercaseHex = "0x", "", False
    formatter.spaceAfterOperandSeparator = formatter.spaceAfterMemoryOperandSeparator = True
    formatter.branchLeadingZeros = formatter.showBranchSize = formatter.usePseudoOps = False
    formatter.spaceBetweenMemoryAddOperators = is_intel
    formatter.gasShowMnemonicSizeSuffix = formatter.gasSpaceAfterMemoryOperandComma = True
    formatter.memorySizeOptions = iced.MemorySizeOptions.Always
    return formatter


def _spelling(instruction: Any, is_intel: bool) -> str:
    formatter = _formatter(is_intel)
    formatter.signedImmediateOperands = (
        instruction.opCount > 0 and _operation(instruction) not in ("and", "or", "xor")
        and _name("OpKind", instruction.opKind(instruction.opCount - 1)) == "Immediate8to32")
    text = str(formatter.format(instruction))
    if instruction.isStringInstruction:
        text = text.replace("[edi]", "es:[edi]").replace("(%edi)", "%es:(%edi)")
    for pattern, replacement in RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def spelled(code: bytes, address: int, is_intel: bool) -> str:
    return next(_spelling(each, is_intel) for each in _decoded(code, address))
