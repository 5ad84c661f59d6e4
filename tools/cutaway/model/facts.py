"""What the model has to say, as data. `cutaway.views.wording` has the words for each kind."""

from enum import Enum
from typing import Any


class Fact:
    """A kind, and the values that go with it, such as Fact(Label.SAVED, register="ebp")."""

    def __init__(self, kind: Enum, /, **values: Any) -> None:
        self.kind, self.values = kind, values

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fact) and (self.kind, self.values) == (other.kind, other.values)

    def __hash__(self) -> int:
        return hash(self.kind)

    def __repr__(self) -> str:
        return f"Fact({self.kind}, **{self.values})"


# What a slot of a frame holds.
Label = Enum("Label", """
    VARIABLE AS_PASSED OUT_OF_SCOPE ADDRESS_OF INLINED RETURN_ADDRESS RETURN_ADDRESS_COPY
    RETURN_POINTER SAVED ACCESS_LINK ACCESS_LINK_COPY CANARY ARGUMENT TEMPORARY PUSHED ALLOCATED
    PADDING SIGNAL_CONTEXT CALL_NUMBER ERROR_CODE UNKNOWN FRAME WITH_OFFSET GUARD KEPT
    TRAMPOLINE""")

# What an address belongs to.
Where = Enum("Where", """
    NULL NEAR_NULL KERNEL UNMAPPED REGION IN_FRAME IN_ONE_OF_FRAMES IN_NAMELESS_FRAME
    IN_INTERRUPTION ARGUMENTS DEAD_FRAME START_UP STATIC LABEL CODE SIGRETURN DEBUGGER NOT_CODE
    IF_A_POINTER BLOCK IN_BLOCK HEADER THREAD STACK_OF GUARD_OF DATA_OF IN_THREAD""")

# What cannot be known of a frame, and why.
FrameNote = Enum("FrameNote", """
    SIGNAL TRAP DEBUGGER INLINED TAIL_CALL NO_CODE NO_TOP NO_DEBUG_INFO ASSEMBLY OPTIMISED
    NO_FRAME_POINTER CHECKED""")

# A stretch of the stack that a recording does not read.
Stretch = Enum("Stretch", "FRAMES LIBRARY SIGNAL")

# Who uses a frame of RAM, for what, and for which part of that.
User = Enum("User", "KERNEL PROCESS FILES")
Purpose = Enum("Purpose", """
    PAGE_TABLES REGION NO_REGION KERNEL_STACK IMAGE FRAME_TABLE ZEROS PIPES FILE NAMELESS_FILE
    SLABS SLABS_AND_REST ALLOCATED_AT REST""")
Part = Enum("Part", "DIRECTORY TABLE PAGE FILE_PAGE")
