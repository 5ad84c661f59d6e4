"""The shape of a function's frame, and what lies on the stack at each of its calls."""

from dataclasses import dataclass, field

from .listing import Line

GUARDED_FRAME = "$1102416563"  # the number that gcc stores first in a frame with guards


@dataclass
class Frame:
    body: int  # the index of the first line after the prologue
    size: int  # of the part that the prologue does not push
    bottom: int  # how far below ebp it ends
    has_guards: bool
    is_rigid: bool  # between statements, esp is at BOTTOM; and the epilogue takes it from ebp
    argument_words: dict[int, int] = field(default_factory=dict)  # by the index of each call
    # The lines after which a call has left nothing on the stack, and the index of that call.
    settled: dict[int, int] = field(default_factory=dict)


def frame_of(lines: list[Line]) -> Frame | None:
    """None for a function without a frame pointer, which gcc makes only for C++'s thunks."""
    start = next((index for index, line in enumerate(lines)
                  if (line.operation, line.operands) == ("movl", ("%esp", "%ebp"))), None)
    if start is None:
        return None
    frame = Frame(start + 1, 0, 0, any(GUARDED_FRAME in line.operands
                                       or line.target == "__asan_alloca_poison" for line in lines),
                  any(_restores_esp(line) for line in lines))
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if line.operation == "andl" and line.esp_change is None:
            frame.is_rigid = False
        elif line.operation and (line.esp_change or 0) < 0 and (line.operation != "pushl" or
                                                                line.operands[0][0] == "%"):
            frame.bottom -= line.esp_change or 0
            frame.size = 0 if line.operation == "pushl" else -(line.esp_change or 0)
        elif line.operation or line.text.startswith("\t.loc "):
            break
        frame.body = index + 1
        if frame.size:
            break
    while lines[frame.body].text.startswith("\t.cfi"):
        frame.body += 1
    _follow_pushes(lines, frame)
    return frame


def _restores_esp(line: Line) -> bool:
    return line.operation == "leave" or (line.operation == "leal" and line.operands[1] == "%esp"
                                         and "%esp" not in line.operands[0])


def _follow_pushes(lines: list[Line], frame: Frame) -> None:
    pile: tuple[bool, ...] = ()  # for each word from esp up: it is an argument, and no padding
    at_labels: dict[str, tuple[bool, ...]] = {}
    call = None
    for index in range(frame.body, len(lines)):
        line = lines[index]
        pile = at_labels.get(line.label, pile)
        if not line.operation:
            continue
        change = 0 if _restores_esp(line) else line.esp_change
        if change is None:
            frame.is_rigid, pile = False, ()
        elif change < 0:
            pile = (line.operation != "subl",) * (-change // 4) + pile
        elif call is not None and change:
            frame.argument_words[call] = (*pile[:change // 4], False).index(False)
            pile = pile[change // 4:]
        elif change:
            pile = pile[change // 4:]
        elif line.access and line.access.role == "store" and line.access.operand == "(%esp)":
            pile = (True,) * min(-(-line.access.size // 4), len(pile)) + pile[
                -(-line.access.size // 4):]
        if call is not None and change and change > 0 and not pile:
            frame.settled[index] = call
        call = index if line.operation == "call" else None
        if call is not None:
            # Each call is aligned to 16 bytes. Any other words are those that a callee has popped.
            pile = pile[:len(pile) - len(pile) % 4]
            frame.argument_words[call] = int(line.target in ("exit", "_exit"))
            frame.settled.update({} if pile else {index: call})
        elif line.operation[0] == "j" and line.target:
            at_labels.setdefault(line.target, pile)
        if line.operation in ("jmp", "ret"):
            pile = ()
