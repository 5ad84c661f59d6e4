"""Blocks with boundary tags (lib/heap/block.h), and the free-list heap."""

from collections.abc import Iterator

from ..data import WORD
from ..facts import Fact
from ..objects import Object
from ..state import State
from .data import Block, Chain, ChainName, Damage, Piece, Reserved
from .reader import ALIGNMENT, Reader, damaged, follow

USED, FOREIGN = 1, 4
PREVIOUS, NEXT = WORD, 2 * WORD  # offsets in struct block


def tagged_blocks(reader: Reader, start: int, end: int) -> Iterator[Block | Reserved]:
    while start < end:
        header = reader.memory.word(start)
        size = header - header % ALIGNMENT
        if not 0 < size <= end - start:
            raise damaged(Damage.HEADER, address=start, header=header)
        block = Block(start + WORD, size - WORD, bool(header & USED), start, start + size)
        if not block.used:
            block.links = {"previous": _link(reader, start + PREVIOUS),
                           "next": _link(reader, start + NEXT)}
        yield Reserved(block.start, block.end, "foreign") if header & FOREIGN else block
        start += size


def free_chain(reader: Reader, name: Fact, head: int, start: int, end: int) -> Chain:
    def is_free_block(address: int) -> bool:
        return (start < address < end and address % ALIGNMENT == 0
                and not reader.memory.word(address - WORD) & USED)

    return Chain(name, *follow(head and head + WORD,
                               lambda address: _link(reader, address - WORD + NEXT), is_free_block))


def _link(reader: Reader, address: int) -> int:
    """A link points at a header, but blocks are known by the address that malloc returned."""
    header = reader.memory.word(address)
    return header and (header + WORD) % (1 << 32)


class FreeListReader(Reader):
    name = "free-list"

    def __init__(self, state: State, records: Object) -> None:
        super().__init__(state)
        self.head, self.first, self.end = (int(records[key]) for key in ("head", "first", "end"))

    def walk(self) -> Iterator[Piece]:
        yield from tagged_blocks(self, self.first, self.end)

    def chains(self) -> list[Chain]:
        return [free_chain(self, Fact(ChainName.FREE_LIST), self.head, self.first, self.end)]
