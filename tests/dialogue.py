"""Typing to a program and reading its answers, however its output is divided into pieces."""

import codecs
import os
import select
import time

from support import PATIENCE

PROMPT = "(gdb) "


class Dialogue:
    def __init__(self, process, reader, writer):
        self.process = process
        self.reader, self._writer = reader, writer
        self._unread = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")

    def type(self, text):
        os.write(self._writer, text.encode())

    def expect(self, *texts):
        """Gives all that is printed up to and including the first of TEXTS to come."""
        deadline = time.monotonic() + PATIENCE
        while not (ends := [self._unread.find(t) + len(t) for t in texts if t in self._unread]):
            is_ready = select.select([self.reader], [], [], max(deadline - time.monotonic(), 0))[0]
            data = os.read(self.reader, 65536) if is_ready else b""
            assert data, f"none of {texts} in {self._unread!r}"
            self._unread += self._decoder.decode(data).replace("\r", "")
        seen, self._unread = self._unread[:min(ends)], self._unread[min(ends):]
        print(seen, end="")
        return seen

    def ask(self, command, until=PROMPT):
        self.type(command + "\n")
        return self.expect(until)
