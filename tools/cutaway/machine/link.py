"""The host's end of the link to the kernel. kernel/host/link.h and launch.h are the other."""

import enum
import fcntl
import os
import socket
import struct
import termios
from typing import Protocol

HEADER = struct.Struct("<HH")
MAX_PAYLOAD = 32 * 1024


class Message(enum.IntEnum):
    STDOUT = 1
    STDERR = 2
    LOG = 3
    CALL_LINE = 4  # of --syscalls
    ENDING = 5
    VERDICT = 6
    WANT_INPUT = 7
    SET_TERMIOS = 8
    GDB = 9
    INPUT = 10
    OUTPUT_CLOSED = 11
    SIGNAL = 12
    TIMEOUT = 13
    EXAMINED = 14
    WINDOW = 15
    MISSING_CALL = 16
    NOTHING = 17  # shows whether the kernel still reads
    FAULT_LINE = 18  # of --faults
    MAP = 19  # this and the next five are kernel/recorder's
    TABLE = 20
    PAGE = 21
    REGISTERS = 22
    STOP = 23
    POINTS = 24
    COLLECTED = 25  # a piece of a file that --collect asks for
    REFERENCE = 26  # for `cutaway swap`
    EVICTION_LINE = 27  # of --faults


class Wish(enum.IntFlag):
    NONE = 0
    WAIT_FOR_GDB = 1  # stop before the first instruction
    EXAMINE_CRASHES = 2  # keep each crashed process for GDB to look at
    EXAMINE_EXIT = 4  # and the first process, when it exits
    MAP_AT_EXIT = 8  # send its regions then
    RECORD = 16  # for `cutaway trace`


def launch_file(arguments: list[str], environment: list[str], wishes: Wish, terminals: int,
                window_and_settings: bytes) -> bytes:
    strings = b"".join(os.fsencode(each) + b"\0" for each in arguments + environment)
    counts = struct.pack("<4I", len(arguments), len(environment), terminals, wishes)
    return counts + window_and_settings + strings


def split_messages(data: bytes) -> tuple[list[tuple[Message, bytes]], bytes]:
    """The whole messages in DATA, and the start of the next."""
    messages, start = [], 0
    while start + HEADER.size <= len(data):
        kind, size = HEADER.unpack_from(data, start)
        end = start + HEADER.size + size
        if end > len(data):
            break
        messages.append((Message(kind), data[end - size:end]))
        start = end
    return messages, data[start:]


class Sender(Protocol):
    def send(self, kind: Message, payload: bytes = b"") -> None:
        """Sends one message to the kernel."""


class Link:
    """The link through a socket of QEMU's."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.is_closed = self.has_spoken = False
        self._received = b""

    def send(self, kind: Message, payload: bytes = b"") -> None:
        try:
            self.connection.sendall(HEADER.pack(kind, len(payload)) + payload)
        except ConnectionError:
            pass  # the machine has stopped; its last messages are still to be read

    def all_was_read(self) -> bool:
        """QEMU takes our bytes only when the kernel has offered it room for them."""
        return not any(fcntl.ioctl(self.connection, termios.TIOCOUTQ, bytes(4)))

    def receive(self) -> list[tuple[Message, bytes]]:
        """Reads once, and gives the messages that this completes."""
        try:
            arrived = self.connection.recv(1 << 18)
        except ConnectionError:
            arrived = b""
        self.is_closed = not arrived
        self.has_spoken |= bool(arrived)
        messages, self._received = split_messages(self._received + arrived)
        return messages
