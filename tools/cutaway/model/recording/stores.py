"""Which bytes an instruction or a library function writes. Comparing memory before and after is
not enough: a variable that is set to the value that happened to be there has still been set."""

import re
from collections.abc import Callable, Iterator

from ..binary.instructions import InMemory, Instruction, signed
from ..data import WORD
from ..memory import Memory

PUSHED = {"push": WORD, "call": WORD, "pushfd": WORD, "enter": WORD, "pushal": 8 * WORD}
# These have memory as their last operand, and leave it as it is.
READERS = re.compile(r"cmp(?!xchg)|test|push|call|l?jmp|i?mul|i?div|bt$|nop|prefetch|clflush|scas|"
                     r"ldmxcsr|l[gil]dt|ver[rw]|f(?!n?st|ist|bstp|n?save|xsave)")
DIRECTION_FLAG = 0x400
LONGEST_STRING = 1 << 20

# Of the C library's functions, these write nothing that their arguments point at.
READ_ONLY = re.compile(r"(v?f?|d)printf|f?puts|f?putc|putchar|fwrite|write|perror|f?open|free|"
                       r"str(n?len|n?(case)?cmp|r?chr|str|c?spn|n?dup)|mem(cmp|chr)|ato[fil]|atoll")
CONVERSION = re.compile(rb"%(\*?)\d*[hlLjztq]*(\[\^?.[^]]*]|.)", re.DOTALL)
VERSIONED = re.compile(r"^__isoc\d+_")

Stretch = tuple[int, int]  # a start and an end


def _destination(instruction: Instruction) -> InMemory | None:
    operation = instruction.operation.rpartition(" ")[2]  # without rep or lock
    operands = instruction.operands if operation == "xchg" else instruction.operands[-1:]
    found = next((each for each in operands if isinstance(each, InMemory)), None)
    return None if READERS.match(operation) else found


def is_store(instruction: Instruction) -> bool:
    return instruction.operation in PUSHED or _destination(instruction) is not None


def stored_by(instruction: Instruction, register: Callable[[str], int],
              thread_pointer: int) -> Stretch | None:
    """REGISTER gives the values from just before the instruction."""
    if size := PUSHED.get(instruction.operation):
        return register("esp") - size, register("esp")
    if not (place := _destination(instruction)) or len(place.base or "eax") != 3:
        return None
    start = (place.address(register) + thread_pointer * (place.segment == "gs")) % 2**32
    size = place.size * (register("ecx") if instruction.operation.startswith("rep") else 1)
    if instruction.operation.startswith("rep") and register("eflags") & DIRECTION_FLAG:
        start += place.size - size
    return start, start + size


class LibraryCall:
    """It is made just before the call, while the arguments are at esp."""

    def __init__(self, name: str, memory: Memory, esp: int) -> None:
        self._name, self._memory, self._esp = VERSIONED.sub("", name), memory, esp
        self._arguments = [memory.word_or_zero(esp + index * WORD) for index in range(3)]
        self._appends_at = (self._string(self._arguments[0])[1] - 1
                            if name in ("strcat", "strncat") else 0)
        self.is_known = bool(READ_ONLY.fullmatch(name)) or self.written(0) is not None

    def written(self, result: int) -> list[Stretch] | None:
        """Once it has returned RESULT. None if the function is not one that is known."""
        first, second, third = self._arguments
        match self._name:
            case "memset" | "memcpy" | "memmove" | "strncpy":
                return [(first, first + third)]
            case "strcpy" | "stpcpy" | "sprintf":
                return [self._string(first)]
            case "snprintf":
                return [self._string(first)] * bool(second)
            case "strcat" | "strncat":
                return [self._string(self._appends_at)]
            case "fgets" | "gets":
                return [self._string(first)] * bool(result)
            case "read":
                return [(second, second + max(signed(result), 0))]
            case "fread":
                return [(first, first + second * result)]
            case "scanf" | "fscanf" | "sscanf":
                return list(self._scanned(self._name != "scanf"))[:max(signed(result), 0)]
        return None

    def _string(self, address: int) -> Stretch:
        return address, address + len(self._memory.string(address, LONGEST_STRING)) + 1

    def _scanned(self, index: int) -> Iterator[Stretch]:
        """INDEX is that of the format among the arguments. A number's first byte stands for it."""
        text = self._memory.string(self._arguments[index], LONGEST_STRING)
        for is_skipped, conversion in CONVERSION.findall(text):
            if not is_skipped and conversion != b"%":
                index += 1
                address = self._memory.word_or_zero(self._esp + index * WORD)
                if conversion[0] in b"s[":
                    yield self._string(address)
                elif conversion != b"n":
                    yield address, address + 1
