"""One run of a program under GDB."""

import re
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.options import Options
from cutaway.base.outputs import Inputs, Kind, Output
from cutaway.machine.link import MAX_PAYLOAD, Message, Wish
from cutaway.machine.packets import packet
from cutaway.machine.session import Session
from cutaway.machine.streams import Streams
from cutaway.running.runner import wishes_for_report
from cutaway.toolchain.program import Program, named_inputs

REDIRECTIONS = {"<": ("stdin", "rb"), ">": ("stdout", "wb"), ">>": ("stdout", "ab"),
                "2>": ("stderr", "wb"), "2>>": ("stderr", "ab")}
INTERRUPT = b"\x03"


@dataclass
class Start:
    """How to start the program."""

    arguments: list[str]
    redirections: list[tuple[str, str]] = field(default_factory=list)  # such as ("<", "in.txt")
    path: str = ""  # of another program in the machine

    @staticmethod
    def from_words(path: str, words: Sequence[str]) -> "Start":
        """WORDS follow GDB's `run`. They are meant for a shell, and the machine has none."""
        start, rest = Start([], [], path), iter(words)
        for word in rest:
            if match := re.fullmatch(r"(<|2?>>?)([^&]*)", word):
                start.redirections.append((match[1], match[2] or next(rest, "")))
            else:
                start.arguments.append(word)
        return start


class Debuggee(Session):
    """Shares its terminal with GDB: the keyboard is the program's only while it runs."""

    is_kernel = False

    def __init__(self, program: Program, start: Start, options: Options, workspace: Path) -> None:
        self.start = start
        self.on_reply: Callable[[bytes], None] = lambda data: None
        self._has_terminal = self._input_is_owed = False
        self._terminal_settings = b""
        self._files = ExitStack()
        self._inputs = [*named_inputs(program.sources, options), *program.files_read]
        super().__init__(program, start.arguments, options, workspace,
                         wishes=wishes_for_report(options) | Wish.WAIT_FOR_GDB,
                         streams=self._open_streams(), signals=[signal.SIGWINCH])
        self.on_stub_bytes = lambda data: self.on_reply(data)
        if start.path in program.files:  # GDB has followed an exec, and has that program's symbols
            self._arguments[0] = start.path

    def __exit__(self, *_: object) -> None:
        with self._files:
            super().__exit__()

    @property
    def symbol_file(self) -> Path:
        return self.kernel if self.is_kernel else self.root / self.program.guest_path[1:]

    @cached_property
    def root(self) -> Path:
        """The sysroot under a shorter name, since GDB prints it for each frame of a library."""
        for entry in self.sysroot.iterdir():
            (self.directory.parent / entry.name).symlink_to(entry)
        return self.directory.parent

    def send_to_stub(self, data: bytes) -> None:
        self.link.send(Message.GDB, data)

    def give_terminal(self) -> None:
        self._has_terminal = True
        if self._terminal_settings:
            self.terminal.apply(self._terminal_settings)
        if self._input_is_owed:
            self._input_is_owed = False
            self.loop.watch(self.streams.stdin, self._send_input)

    def take_terminal(self) -> None:
        self._has_terminal = False
        self.terminal.restore()

    def _open_streams(self) -> Streams:
        redirections = self.start.redirections
        inputs = Inputs([*self._inputs, *(name for sign, name in redirections if sign == "<")])
        for sign, name in redirections:
            inputs.check([Output(Path(name), Kind.STREAM, sign)] if sign.endswith(">") else [])
        descriptors = {}
        for operator, name in self.start.redirections:
            stream, mode = REDIRECTIONS[operator]
            try:
                descriptors[stream] = self._files.enter_context(open(name, mode)).fileno()
            except OSError as error:
                self._files.close()
                raise CutawayError(f"{operator} {name}: {error.strerror}") from None
        return Streams(**descriptors)

    def _send_input(self) -> None:
        if self._has_terminal:
            super()._send_input()
        else:
            self.loop.forget(self.streams.stdin)
            self._input_is_owed = True

    def _obey(self, kind: Message, payload: bytes) -> None:
        if kind == Message.SET_TERMIOS:
            self._terminal_settings = payload
        super()._obey(kind, payload)


class KernelDebuggee(Debuggee):
    """GDB talks to QEMU's stub, which stops the whole machine."""

    is_kernel = True

    def __enter__(self) -> "KernelDebuggee":
        self.wishes &= ~Wish.WAIT_FOR_GDB
        self._qemu_options.append("-S")
        super().__enter__()
        self._stub = self._files.enter_context(socket.socket(socket.AF_UNIX))
        with suppress(ConnectionError):  # QEMU could not start, and the verdict will say why
            self._stub.connect(str(self.machine.stub))
            self.loop.watch(self._stub.fileno(), self._receive_from_stub)
        return self

    def send_to_stub(self, data: bytes) -> None:
        with suppress(OSError):
            self._stub.sendall(data)

    def release_machine_stub(self) -> None:
        if self._stub.fileno() >= 0:
            self.loop.forget(self._stub.fileno())
            self._stub.close()

    def _watch_kernel(self) -> None:
        """GDB may have stopped the machine. Without GDB, it runs on to its report."""
        if self._stub.fileno() >= 0:
            self.send_to_stub(INTERRUPT + packet(b"D;1"))
            self.release_machine_stub()
        super()._watch_kernel()

    def _receive_from_stub(self) -> None:
        data = b""
        with suppress(ConnectionError):
            data = self._stub.recv(MAX_PAYLOAD)
        if data:
            self.on_reply(data)
        else:
            self.release_machine_stub()
