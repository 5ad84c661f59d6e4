"""What the GDB commands have in common."""

from collections.abc import Iterable

import gdb

from cutaway.base.terminal import printable
from cutaway.model.errors import Unknown
from cutaway.model.snapshot import Snapshot
from . import target


class Command(gdb.Command):  # type: ignore[misc]
    """A view of the stopped program. A subclass's docstring is its help."""

    name: str

    def __init__(self) -> None:
        super().__init__(self.name, gdb.COMMAND_USER, gdb.COMPLETE_EXPRESSION)

    def lines(self, snapshot: Snapshot, argument: str) -> Iterable[str]:
        raise NotImplementedError

    def invoke(self, argument: str, from_tty: bool) -> None:
        if gdb.selected_thread() is None:
            raise gdb.GdbError("The program is not running.")
        try:
            for line in self.lines(target.snapshot(), argument.strip()):
                gdb.write(printable(line) + "\n")
        except (gdb.error, Unknown) as error:
            raise gdb.GdbError(str(error)) from None
