"""The errors that Cutaway reports when it cannot do what was asked."""

from typing import NamedTuple

CANNOT_RUN = 125


class CompilerWarning(NamedTuple):
    file: str
    line: int
    text: str
    flag: str  # such as "uninitialized"


class CutawayError(Exception):
    """A failure that the user can act on. The message is one line that names the cause."""


class CompileError(CutawayError):
    """The compiler refused the program, and has said why in OUTPUT."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output
        self.files_read: list[str] = []


def missing_tool(command: str) -> CutawayError:
    return CutawayError(f"{command} is not installed; `cutaway doctor` says how to get it")


def describe(error: CutawayError | OSError) -> str:
    if isinstance(error, CutawayError):
        return str(error)
    return f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror)
