"""The files that come back from the machine when the program has ended. kernel/host/collect.c is
the other end. The program chooses their names, so none of them may lead out of its folder."""

import os
import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from cutaway.base.errors import CutawayError, describe
from cutaway.base.options import Wanted
from cutaway.base.outputs import Inputs, Kind, Output, naming_errors, writing
from cutaway.base.terminal import printable, say

MOST_BYTES = 512 << 20  # more than the machine can hold, unless a file has holes
LONGEST_REQUEST = 16 * 1024 - 1
MOST_REMARKS = 10


@dataclass
class Item:
    guest: PurePosixPath
    kind: str  # the letter of its `enum piece`
    start: int  # of its contents, in the file that holds them all
    size: int = 0


class Collection:
    def __init__(self, wanted: Sequence[Wanted], directory: Path) -> None:
        self.wanted = list(wanted)
        self.most_bytes = MOST_BYTES
        self.is_whole = False
        self._store = directory / "collected"
        self._stored = 0
        self._items: list[list[Item]] = []  # for each request

    def request(self) -> dict[str, bytes]:
        """What to add to the machine's files."""
        paths = b"".join(os.fsencode(each.guest) + b"\0" for each in self.wanted)
        if len(paths) > LONGEST_REQUEST:
            raise CutawayError("the names of the files to collect are longer than 16 KB in all")
        return {"/.collect": struct.pack("<I", self.most_bytes) + paths} if paths else {}

    def take(self, payload: bytes) -> None:
        kind, rest = chr(payload[0]), payload[1:]
        if kind == "R":
            self._items.append([])
        elif kind == "E":
            self.is_whole = True
        elif kind == "B":
            with naming_errors(self._store), self._store.open("ab") as store:
                self._stored += store.write(rest)
            self._items[-1][-1].size += len(rest)
        else:
            self._items[-1].append(Item(PurePosixPath(os.fsdecode(rest)), kind, self._stored))

    def found_for(self, wanted: Wanted) -> Item | None:
        return next(iter(self._items[self.wanted.index(wanted)]), None)

    def contents(self, item: Item) -> bytes:
        if not item.size:
            return b""
        with self._store.open("rb") as store:
            store.seek(item.start)
            return store.read(item.size)

    def deliver(self, inputs: Iterable[str | Path]) -> None:
        """Writes what has arrived to its place on the host, and says what was left out."""
        if not any(each.host for each in self.wanted):
            return
        if not self.is_whole:
            say("cutaway: nothing was collected, since the machine stopped before the program "
                "had ended")
            return
        remarks = list(self._write_all(Inputs(inputs)))
        for remark in remarks[:MOST_REMARKS]:
            say(f"cutaway: {printable(remark)}")
        if remarks[MOST_REMARKS:]:
            say(f"cutaway: {len(remarks) - MOST_REMARKS} more files were not collected")

    def _write_all(self, inputs: Inputs) -> Iterator[str]:
        for wanted, items in zip(self.wanted, self._items):
            if not wanted.host:
                continue
            if not items:
                yield (f"{wanted.guest} was not collected, since the program left no such file"
                       + f"; {wanted.host} is unchanged" * wanted.host.exists())
            for item in items:
                if reason := self._write(item, wanted.guest, wanted.host, inputs):
                    yield f"{item.guest} was not collected: {reason}"

    def _write(self, item: Item, top: str, host: Path, inputs: Inputs) -> str | None:
        """Gives the reason if it does not."""
        if item.kind == "S":
            return "it is a link, a pipe or a device"
        if item.kind == "L" or not item.guest.is_relative_to(top):
            return f"its path is too long, or the files pass {self.most_bytes >> 20} MB in all"
        below = item.guest.relative_to(top)
        if item.kind == "F" and not below.parts and host.is_dir():
            below = PurePosixPath(item.guest.name)
        path = host / below
        if Path(os.path.realpath(path)) != Path(os.path.realpath(host), below):
            return f"{path} leads out of {host}"
        try:
            if item.kind == "D":
                path.mkdir(exist_ok=True)
                return None
            inputs.check([Output(path, Kind.STREAM, "--collect")])
        except (CutawayError, OSError) as error:
            return describe(error)
        with writing(path) as file:
            file.write(self.contents(item))
        return None
