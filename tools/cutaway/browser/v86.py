"""A machine of site/src/engine/worker/machine.ts, as Python sees it."""

import importlib
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cutaway.machine.link import MAX_PAYLOAD, Message, split_messages
from cutaway.toolchain.archive import write_archive

MESSAGES_AT_ONCE = 32  # so that the worker soon hears from the page again


def _for_javascript(data: bytes) -> Any:
    return importlib.import_module("pyodide.ffi").to_js(data)


class V86:
    def __init__(self, machine: Any) -> None:
        self._machine = machine

    def boot(self, files: Mapping[str, Path | bytes], *more_archives: Any,
             options: Sequence[str] = ()) -> None:
        with tempfile.TemporaryDirectory() as directory:
            write_archive(archive := Path(directory, "archive"), files)
            self._machine.boot(" ".join(options), *more_archives,
                               _for_javascript(archive.read_bytes()))

    def send(self, kind: Message, payload: bytes = b"") -> None:
        assert len(payload) <= MAX_PAYLOAD
        self._machine.send(int(kind), _for_javascript(payload))

    def receive(self, seconds: float) -> list[tuple[Message, bytes]]:
        """If there is no message yet, the machine runs until there is, for at most SECONDS."""
        self._machine.wait(1000 * seconds)
        return split_messages(self._machine.take(MESSAGES_AT_ONCE).to_bytes())[0]
