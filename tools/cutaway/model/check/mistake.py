"""The record of a mistake, and the program as it was at that moment."""

from collections.abc import Iterator

from ..crash.backtrace import Backtracer
from ..crash.data import Deed, Examination, Facts, Finding
from ..crash.line_values import LineReader
from ..data import Value
from ..errors import Unknown
from ..facts import Fact
from ..heaps.checked import CheckedReader
from ..heaps.data import Block
from ..heaps.reader import variable
from ..objects import Object
from ..snapshot import Snapshot


class Mistake:
    line: LineReader | None = None  # the user's, once it has been read

    def __init__(self, now: Snapshot, facts: Facts, sources: list[str], seen: Examination) -> None:
        if (record := variable(now, "first_mistake")) is None:
            raise Unknown
        self.record: Object = record
        self.kind = record["kind"].enumerator()
        self.address, self.size = self["address"], self["size"]
        self.facts, self.seen = facts, seen
        self.snapshot = now.with_registers({"eip": self["pc"], "esp": self["esp"],
                                            "ebp": self["ebp"]})
        self.tracer = Backtracer(self.snapshot, sources)

    def __getitem__(self, name: str) -> int:
        return int(self.record[name])

    def text(self, name: str) -> str:
        return self.record[name].string() if self[name] else ""

    @property
    def access(self) -> str:
        return "write" if self["is_write"] else "read"

    @property
    def block(self) -> Block | None:
        readers = (each for each in self.snapshot.heaps.readers if isinstance(each, CheckedReader))
        return next(readers).block_behind(self["block"]) if self["block"] else None

    def parts_of_line(self) -> Iterator[tuple[str, Object]]:
        return (part for chain in (self.line.chains if self.line else []) for part in chain)

    def pointers_on_line(self) -> list[Value]:
        return [value for value in self.seen.values if value.pointer]

    def finding(self, deed: Fact | None, *evidence: Fact, block: Block | None = None) -> Finding:
        """Without a DEED, the words of lib/check stand."""
        return Finding(self.facts["cause"],
                       deed or Fact(Deed.KERNELS, text=self.facts["deed"]), list(evidence), block,
                       hides_address=True)
