"""Carries GDB's bytes between a listening socket and the stub in the kernel."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cutaway.base.event_loop import EventLoop
from .link import MAX_PAYLOAD, Link, Message


@contextmanager
def private_listener(directory: Path, name: str = "gdb") -> Iterator[tuple[socket.socket, Path]]:
    """A Unix socket in DIRECTORY, and a path to it that is short enough for a socket's."""
    descriptor = os.open(directory, os.O_PATH)
    path = Path(f"/proc/{os.getpid()}/fd/{descriptor}/{name}")
    try:
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(path))
            listener.listen()
            yield listener, path
    finally:
        os.close(descriptor)


def accept(listener: socket.socket) -> socket.socket:
    connection, _ = listener.accept()
    if connection.family != socket.AF_UNIX:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


class GdbRelay:
    """Serves one GDB at a time."""

    def __init__(self, loop: EventLoop, link: Link) -> None:
        self.connection: socket.socket | None = None
        self._loop = loop
        self._link = link

    def listen_on(self, listener: socket.socket) -> None:
        self._loop.watch(listener.fileno(), lambda: self._accept(listener))

    def to_gdb(self, data: bytes) -> None:
        if self.connection:
            with suppress(ConnectionError):
                self.connection.sendall(data)

    def hang_up(self) -> None:
        if self.connection:
            self._loop.forget(self.connection.fileno())
            self.connection.close()
        self.connection = None

    def _accept(self, listener: socket.socket) -> None:
        connection = accept(listener)
        if self.connection:
            connection.close()
            return
        self.connection = connection
        self._loop.watch(connection.fileno(), self._from_gdb)

    def _from_gdb(self) -> None:
        data = b""
        if self.connection:
            with suppress(ConnectionError):
                data = self.connection.recv(MAX_PAYLOAD)
        if data:
            self._link.send(Message.GDB, data)
        else:
            self.hang_up()
