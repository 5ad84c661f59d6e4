"""The kernel's trap frames, which are seen only while the kernel itself is examined."""

from ..data import WORD
from ..errors import Unknown
from ..objects import Object
from .unwinding import MachineFrame

FIRST_IRQ, SYSTEM_CALL = 32, 0x80


def trap_frame(frame: MachineFrame) -> Object:
    """The struct lies at esp, or above the argument of trap() until that is popped."""
    kernel = frame.image
    if not kernel or not kernel.debug or not (type := kernel.debug.type("trap_frame")):
        raise Unknown
    is_popped = frame.pc == kernel.labels.address_of("trap_return")
    return Object(frame.state.memory, type, frame.esp + (0 if is_popped else WORD))
