"""The instructions that are put in. Each snippet changes no register but the flags, and calls
lib/check only when its quick test fails."""

import itertools
import re

from cutaway.base.shadow_layout import MARKS, UNSET_BITS, UNSET_BYTE
from .listing import Access, registers_in

MOST_FILLED_IN_LINE = 64
USUAL_STACK = 1 << 20  # no limit on the stack is likely to be lower
# Each thread has its own.
FLOOR, X87_IS_UNSET = "%gs:__check_floor@ntpoff", "%gs:__check_x87_is_unset@ntpoff"

Code = list[str]
_labels = (f".Lcheck{number}" for number in itertools.count())


def _moved(operand: str, pushed: int) -> str:
    """The same place, after PUSHED more bytes are on the stack."""
    if "(%esp" not in operand or not pushed:
        return operand
    return re.sub(r"^(-?\d*)", lambda old: str(int(old[0] or 0) + pushed), operand)


def _spare(operand: str) -> list[str]:
    return [f"%e{name}" for name in ("cx", "dx", "ax", "bx") if name not in registers_in(operand)]


def unless(jump: str, code: Code) -> Code:
    label = next(_labels)
    return [f"{jump} {label}", *code, f"{label}:"]


def hook(name: str, *arguments: object) -> Code:
    return [*(f"pushl {each}" if str(each)[0] in "%$" else f"pushl ${each}"
              for each in reversed(arguments)),
            f"call __check_{name}", *[f"addl ${4 * len(arguments)}, %esp"] * bool(arguments)]


def _hook_on(name: str, operand: str, pushed: int, *arguments: object) -> Code:
    """Its first argument is the address of OPERAND."""
    return ["pushl %eax", f"leal {_moved(operand, pushed + 4)}, %eax",
            *hook(name, "%eax", *arguments), "popl %eax"]


def keeping_flags(code: Code) -> Code:
    """CODE finds 4 more bytes on the stack. popf would be far slower in QEMU."""
    return ["pushl %eax", "pushl %eax", "seto %al", "lahf", "movl %eax, 4(%esp)", "popl %eax",
            *code,
            "pushl %eax", "movl 4(%esp), %eax", "addb $127, %al", "sahf", "popl %eax",
            "leal 4(%esp), %esp"]


def check_marks(access: Access, pushed: int) -> Code:
    first, second, *_ = _spare(access.operand)
    one, two = (_moved(access.operand, pushed + more) for more in (4, 8))
    is_write = int(access.role in ("store", "update"))
    partly = [f"pushl {second}", f"leal {two}, {second}", f"andl $7, {second}",
              f"addl ${access.size - 1}, {second}", f"cmpl {first}, {second}", f"popl {second}",
              *unless("jl", [f"leal {one}, {first}",
                             *hook("access", first, access.size, is_write)])]
    return [f"pushl {first}", f"leal {one}, {first}", f"shrl $3, {first}",
            f"movsbl {MARKS}({first}), {first}", f"testl {first}, {first}", *unless("je", partly),
            f"popl {first}"]


def if_unset_byte(name: str, access: Access, pushed: int, *arguments: object) -> Code:
    return [f"cmpb ${UNSET_BYTE}, {_moved(access.operand, pushed)}",
            *unless("jne", _hook_on(name, access.operand, pushed, access.size, *arguments))]


def if_x87_is_unset(code: Code) -> Code:
    return [f"cmpb $0, {X87_IS_UNSET}", *unless("je", code)]


def forget_x87() -> Code:
    return [f"movb $0, {X87_IS_UNSET}"]


def if_unset_result(code: Code) -> Code:
    return [f"cmpb ${UNSET_BYTE}, %al", *unless("jne", code)]


def note_store(access: Access, pushed: int, sources: int) -> Code:
    return _hook_on("store", access.operand, pushed, access.size, sources)


def note_whole_words(access: Access, pushed: int) -> Code:
    """Says that they are set. Through a pointer, they may not be aligned."""
    spare = _spare(access.operand)[0]
    clear = [f"shrl $2, {spare}", *(f"movb $0, {UNSET_BITS + word:#x}({spare})"
                                    for word in range(-(-access.size // 4)))]
    if not access.is_in_frame:
        done = next(_labels)
        clear = [f"testl $3, {spare}",
                 *unless("je", [*hook("store", spare, access.size, 0), f"jmp {done}"]), *clear,
                 f"{done}:"]
    return [f"pushl {spare}", f"leal {_moved(access.operand, pushed + 4)}, {spare}", *clear,
            f"popl {spare}"]


def fill_frame(size: int, has_guards: bool) -> Code:
    if has_guards or size > MOST_FILLED_IN_LINE:
        return _hook_on("enter", "(%esp)", 0, size)
    words = size // 4
    bits = [f"movl $0x0F0F0F0F, {UNSET_BITS + at:#x}(%eax)" for at in range(0, words - 3, 4)]
    bits += [f"movb $0x0F, {UNSET_BITS + at:#x}(%eax)" for at in range(words - words % 4, words)]
    return [*(f"movl ${UNSET_BYTE * 0x01010101:#x}, {at}(%esp)" for at in range(0, size, 4)),
            "pushl %eax", "leal 4(%esp), %eax", "shrl $2, %eax", *bits, "popl %eax"]


def if_a_frame_has_died(code: Code) -> Code:
    return [f"cmpl {FLOOR}, %esp", *unless("jbe", code)]


def keep_dead_frames(bottom: int) -> Code:
    return if_a_frame_has_died([*_hook_on("keep", f"-{bottom}(%ebp)", 0),
                                f"movl {FLOOR}, %esp"])


def leave_frame(bottom: int) -> Code:
    """At the `ret`."""
    return _hook_on("leave", f"-{bottom + 4}(%esp)", 0, bottom + 4)


def leave_if_kept(bottom: int) -> Code:
    """A frame without guards needs no marks, unless dead frames have been kept below it."""
    return if_a_frame_has_died(leave_frame(bottom))


def return_nothing() -> Code:
    return ["pushl %eax", *hook("return_nothing", "%esp"), "popl %eax"]


def check_esp(bottom: int) -> Code:
    return ["pushl %eax", f"leal -{bottom + 4}(%ebp), %eax", "cmpl %eax, %esp", "popl %eax",
            *unless("jbe", hook("popped_for_c"))]


def if_not_instrumented(target: str, code: Code) -> Code:
    """The checked code lies between the C library's start-up code and lib/check."""
    outside = next(_labels)
    return [f"cmpl $_start, {target}", f"jb {outside}", f"cmpl $__check_access, {target}",
            *unless("jb", [f"{outside}:", *code])]


def described(code: Code) -> Code:
    """For code after the epilogue, where a debugger finds the frame from esp."""
    result = []
    for line in code:
        added = re.fullmatch(r"addl \$(\d+), %esp", line)
        change = 4 * line.startswith("push") - 4 * line.startswith("pop") - int(added[1] if added
                                                                                else 0)
        result += [line, *[f".cfi_adjust_cfa_offset {change}"] * bool(change)]
    return result
