"""Stands between GDB and the machine's stub, and outlives the machine.

Most packets pass straight through. A machine runs one program once, so the packets that start and
kill programs are answered here, by starting and stopping machines.
"""

import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from cutaway.base.errors import CutawayError
from cutaway.base.event_loop import EventLoop
from cutaway.base.terminal import say
from cutaway.base.workspace import ending_of
from cutaway.machine.gdb_relay import accept
from cutaway.machine.link import MAX_PAYLOAD
from cutaway.machine.packets import Splitter, packet
from cutaway.running.runner import finish
from cutaway.views.outcome import Outcome, write_json
from .boot_files import BootFiles
from .clients import Client
from .debuggee import Debuggee, Start

RESUMES = (b"$vCont;", b"$c", b"$C", b"$s", b"$S")
STOPS, ENDS = (b"$T", b"$S"), (b"$W", b"$X")
FIRST_PROCESS = b";process:2#"  # when it ends, so does the machine
ACKNOWLEDGEMENT = b"+"  # a GDB that has agreed to do without them passes over it


class _Abandoned(Exception):
    """GDB wants no more of the machine that is running."""


class Server:
    def __init__(self, client: Client, prepare: Callable[[Start], Debuggee]) -> None:
        self._client = client
        self._prepare = prepare
        self._loop = EventLoop()
        self._connection: socket.socket | None = None
        self._from_gdb = Splitter()
        self._has_spoken = self._has_left = False
        self._next: Debuggee | None = None
        self._debuggee: Debuggee | None = None
        self._process_count = 0  # of those that GDB debugs
        self._awaits_stop = False
        self._greeting = b""
        self._last_reply = b""  # to say that the program has ended, once all its output is out

    def serve(self, first: Debuggee) -> int:
        """Returns the command's exit status."""
        self._first = self._next = first
        self._boot_files = BootFiles(first.program.files)
        self._input_start = _position_of_input()
        process = self._client.process
        self._process_ended = ending_of(process.pid) if process else None
        while not self._has_left:
            debuggee, self._next = self._next, None
            if not debuggee:
                self._wait_for_run()
            elif (outcome := self._run(debuggee)).kind in ("timeout", "panic"):
                return outcome.exit_code
        status = process.wait() if process else 0
        return status if status >= 0 else 128 - status

    def _run(self, debuggee: Debuggee) -> Outcome:
        replies = Splitter()
        debuggee.on_reply = lambda data: self._on_replies(debuggee, replies.feed(data))
        self._serve_on(debuggee.loop)
        self._debuggee, self._process_count, self._last_reply = debuggee, 1, b""
        try:
            with debuggee:
                if debuggee is not self._first:
                    self._greet(debuggee)
                outcome = finish(debuggee)
        except _Abandoned:
            outcome = Outcome("signal", 128 + signal.SIGKILL, signal.SIGKILL)
            write_json(outcome, debuggee.options.json)
        else:
            if self._awaits_stop and not debuggee.has_timed_out:
                self._send(self._last_reply or packet(b"W%02x" % outcome.exit_code))
        self._debuggee, self._process_count, self._awaits_stop = None, 0, False
        return outcome

    def _greet(self, debuggee: Debuggee) -> None:
        """Asks a new stub why it is stopped, which answers vRun."""
        self._send(ACKNOWLEDGEMENT)
        self._awaits_stop = True
        # QEMU's stub has to be told again what GDB supports.
        debuggee.send_to_stub((self._greeting if debuggee.is_kernel else b"") + packet(b"?"))

    def _wait_for_run(self) -> None:
        self._serve_on(EventLoop())
        while not self._next and not self._has_left:
            self._loop.run_once()

    def _serve_on(self, loop: EventLoop) -> None:
        self._loop = loop
        loop.watch(self._client.listener.fileno(), self._accept)
        if self._connection:
            loop.watch(self._connection.fileno(), self._receive)
        if self._process_ended is not None:
            loop.watch(self._process_ended, self._leave)

    def _accept(self) -> None:
        connection = accept(self._client.listener)
        if self._connection:
            connection.close()
        else:
            self._connection, self._from_gdb = connection, Splitter()
            self._loop.watch(connection.fileno(), self._receive)

    def _receive(self) -> None:
        assert self._connection
        data = b""
        with suppress(ConnectionError):
            data = self._connection.recv(MAX_PAYLOAD)
        for piece in self._from_gdb.feed(data):
            self._obey(piece)
        if not data:
            self._loop.forget(self._connection.fileno())
            self._connection.close()
            self._connection = None
            if self._has_spoken and not self._client.process:  # not a mere look at the port
                self._leave()

    def _leave(self) -> None:
        """A program that GDB has detached from runs on to its end."""
        self._has_left = True
        if self._process_ended is not None:
            self._loop.forget(self._process_ended)
        if self._debuggee and not self._process_count:
            self._debuggee.give_terminal()
        else:
            self._abandon()

    def _abandon(self) -> None:
        if self._debuggee:
            raise _Abandoned

    def _obey(self, piece: bytes) -> None:
        text, debuggee = piece[1:-3], self._debuggee
        if debuggee and debuggee.has_timed_out:
            return  # the stub is now the crash report's
        self._has_spoken |= bool(text)
        if text.startswith(b"qSupported"):
            self._greeting = piece
        if text == b"!":  # GDB asks whether it may start programs
            self._reply(b"OK")
        elif text.startswith(b"qAttached"):  # QEMU would say 1, and outlive a GDB that quits
            self._reply(b"0")
        elif text == b"qCutawayProgram":
            names = f"{self._first.root}\0{self._first.program.guest_path}"
            self._reply(os.fsencode(names).hex().encode())
        elif answer := self._boot_files.answer(text):
            self._reply(answer)
        elif text.startswith(b"vRun;"):
            self._start_again(text)
        elif text.startswith(b"vKill") or text == b"k":
            self._send(ACKNOWLEDGEMENT + (b"" if text == b"k" else packet(b"OK")))
            self._abandon()
        elif debuggee and self._process_count:
            if piece.startswith(RESUMES):
                self._awaits_stop = True
                debuggee.give_terminal()
            elif text.startswith(b"D"):
                self._lose_process(debuggee)
            debuggee.send_to_stub(piece[:MAX_PAYLOAD])
        elif text:
            self._reply(_answer_without_program(text))

    def _lose_process(self, debuggee: Debuggee) -> None:
        self._process_count -= 1
        if not self._process_count and not self._client.shares_input:
            debuggee.give_terminal()

    def _start_again(self, text: bytes) -> None:
        path, *words = (os.fsdecode(bytes.fromhex(each.decode())) for each in text.split(b";")[1:])
        start = Start.from_words(path, words)
        start.arguments = start.arguments or self._first.start.arguments
        try:
            self._next = self._prepare(start)
        except CutawayError as error:
            say(f"cutaway: {error}")
            self._reply(b"E01")
            return
        if self._input_start is not None and not self._client.shares_input:
            os.lseek(0, self._input_start, os.SEEK_SET)
        self._abandon()

    def _on_replies(self, debuggee: Debuggee, pieces: list[bytes]) -> None:
        for piece in [] if debuggee.has_timed_out else pieces:
            if not self._awaits_stop or piece == ACKNOWLEDGEMENT:
                self._send(piece)
            elif piece.startswith(STOPS):
                self._process_count += b";fork:" in piece
                self._pass_on_stop(debuggee, piece)
            elif piece.startswith(ENDS) and not debuggee.is_kernel:
                if self._process_count == 1 and FIRST_PROCESS in piece:
                    self._last_reply = piece
                else:
                    self._pass_on_stop(debuggee, piece)
                    self._lose_process(debuggee)

    def _pass_on_stop(self, debuggee: Debuggee, piece: bytes) -> None:
        self._awaits_stop = False
        debuggee.take_terminal()
        self._send(piece)

    def _reply(self, text: bytes) -> None:
        self._send(ACKNOWLEDGEMENT + packet(text))

    def _send(self, data: bytes) -> None:
        if self._connection:
            with suppress(ConnectionError):
                self._connection.sendall(data)


def _answer_without_program(text: bytes) -> bytes:
    if text == b"?":
        return b"W00"
    if text.startswith(b"vFile:"):
        return b"F0" if text.startswith(b"vFile:close") else b"F-1,2"
    if text.endswith(b"ThreadInfo"):
        return b"l"
    # GDB will not hear that what the stub has offered is now unsupported.
    is_optional = text.startswith((b"q", b"v")) and not text.startswith((b"qXfer", b"qRcmd"))
    return b"" if is_optional else b"E01"


def _position_of_input() -> int | None:
    """A file can be read again by each run; a pipe or a terminal cannot."""
    try:
        return os.lseek(0, 0, os.SEEK_CUR)
    except OSError:
        return None
