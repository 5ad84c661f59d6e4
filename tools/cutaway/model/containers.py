"""What the classes of the C++ library hold. The names and the layout of nodes are those of
libstdc++'s ABI. A container may be damaged or not built yet, so each walk has a bound."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .binary.types import INT, RECORDS, UNSIGNED, VOID, Kind, Member, Type, array_of, integer
from .data import WORD
from .errors import Unknown
from .objects import Object

CHAR, BOOL = integer("char", 1, True), Type(Kind.BOOLEAN, "bool", 1)
CHAR.is_text = True
LINK = VOID.pointer()
# The words before a node's value.
LIST_LINKS, HASH_LINKS = ("next", "prev"), ("next",)
TREE_LINKS = ("colour", "parent", "left", "right")
LEFT, RIGHT = 2 * WORD, 3 * WORD
DEEPEST_TREE = 64
DEQUE_NODE = 512
SHORT_STRING = 16  # the bytes that a string has within itself


class Storage(NamedTuple):
    """A heap block that a container owns."""

    address: int
    type: Type
    used: range  # its addresses that are not spare


@dataclass
class Container:
    count: int
    items: Iterator[Object]
    array: Object | None = None  # the items, if they lie in one piece
    is_map: bool = False  # each item is a pair of a key and a value
    blocks: Iterable[Storage] = ()
    links: tuple[str, ...] = ()  # if each item has a block of its own

    def storages(self, most: int) -> list[Storage]:
        def node(item: Object) -> Storage:
            type = _node_type(self.links, item.type)
            start = (item.address or 0) - type.members[-1].offset
            return Storage(start, type, range(start, start + type.size))

        return list(itertools.islice(map(node, self.items) if self.links else self.blocks, most))


class _Node(Type):
    def __init__(self, links: tuple[str, ...], value: Type) -> None:
        is_wide_number = value.bare.kind not in RECORDS and value.size == 2 * WORD
        offset = WORD * (len(links) + (is_wide_number and len(links) % 2))
        super().__init__(Kind.STRUCT, "node", offset + value.size)
        self._members = [*(Member(name, INT if name == "colour" else LINK, WORD * index)
                           for index, name in enumerate(links)), Member("value", value, offset)]

    @property
    def members(self) -> list[Member]:
        return self._members


_node_type = functools.lru_cache(maxsize=256)(_Node)


def class_name(type: Type) -> str:
    """Such as vector, for std::vector<int>. Empty for a type of the user's own."""
    bare = type.bare
    return bare.own_name.partition("<")[0] if bare.is_from_library else ""


def is_opaque(type: Type) -> bool:
    """A library's class whose members would mean nothing to its user, unlike those of a pair."""
    return bool(class_name(type)) and not any(
        each.name[:1].isalpha() and not each.is_base_class for each in type.bare.members
    ) or class_name(type) in READERS


def container_in(whole: Object) -> Container | None:
    reader = READERS.get(class_name(whole.type))
    found = reader(whole) if reader else None
    if found and not 0 <= found.count < 1 << 31:
        raise Unknown
    return found


def pointer_in(whole: Object) -> Object | None:
    """The plain pointer within a smart pointer, or within an iterator of a vector."""
    name = class_name(whole.type)
    if name in ("shared_ptr", "weak_ptr", "__normal_iterator"):
        return whole["_M_current" if name == "__normal_iterator" else "_M_ptr"]
    if name != "unique_ptr":
        return None
    target = _argument(whole, 0)
    target = target.target if target.kind == Kind.ARRAY else target
    # It follows the deleter, if that takes any room.
    return Object(whole.memory, target.pointer(), whole.contents()[-WORD:])


def parts_of(whole: Object) -> Iterator[tuple[str, Object]]:
    """The words that the object itself is made of, under short names."""
    if class_name(whole.type) == "string" and whole.address is not None:
        rest = whole.address + 2 * WORD
        yield "data", whole.at(whole.address, CHAR.pointer())
        yield "length", whole.at(whole.address + WORD, UNSIGNED)
        is_short = whole.memory.word(whole.address) == rest
        yield (("buffer", whole.at(rest, array_of(CHAR, SHORT_STRING))) if is_short
               else ("capacity", whole.at(rest, UNSIGNED)))
        return
    for member in whole.type.bare.members:
        if member.type.bare.kind in RECORDS:
            yield from parts_of(whole.part(member))
        else:
            yield member.name.removeprefix("_M_"), whole.part(member)


def _argument(whole: Object, index: int) -> Type:
    arguments = whole.type.bare.template_arguments
    if index >= len(arguments):
        raise Unknown
    return arguments[index]


def _in_one_piece(array: Object, capacity: int = 0, used: int = 0) -> Container:
    """CAPACITY and USED count the elements of its heap block, if it has one."""
    count, element, start = array.type.bare.count, array.type.bare.target, array.address or 0
    blocks = [Storage(start, array_of(element, capacity), range(start, start + used * element.size))
              ] if capacity > 0 else []
    return Container(count, (array[index] for index in range(count)), array, blocks=blocks)


def _string(whole: Object) -> Container:
    """By position: a compiler may leave the class's description to the library."""
    if whole.address is None or whole.type.size == WORD:  # or it has the layout of before C++11
        raise Unknown
    start, length, capacity = (whole.memory.word(whole.address + WORD * at) for at in range(3))
    is_short = start == whole.address + 2 * WORD
    return _in_one_piece(whole.at(start, CHAR.array(length)), 0 if is_short else capacity + 1,
                         length + 1)


def _array(whole: Object) -> Container:
    return _in_one_piece(whole["_M_elems"])


def _vector(whole: Object) -> Container:
    start, finish = whole["_M_impl"]["_M_start"], whole["_M_impl"]["_M_finish"]
    if start.type.bare.kind in RECORDS:  # vector<bool> packs its bits
        first = int(start["_M_p"])
        count = 8 * (int(finish["_M_p"]) - first) + int(finish["_M_offset"])
        return Container(count, (Object(whole.memory, BOOL, first + index // 8, index % 8, 1)
                                 for index in range(count)))
    element = start.type.bare.target
    count, rest = divmod(int(finish) - int(start), element.size or 1)
    if rest:
        raise Unknown
    capacity = (int(whole["_M_impl"]["_M_end_of_storage"]) - int(start)) // (element.size or 1)
    return _in_one_piece(whole.at(int(start), element.array(count)), capacity, count)


def _deque(whole: Object) -> Container:
    start, finish = whole["_M_impl"]["_M_start"], whole["_M_impl"]["_M_finish"]
    size = _argument(whole, 0).size or 1
    per_node = max(DEQUE_NODE // size, 1)
    first, last = ((int(end["_M_cur"]) - int(end["_M_first"])) // size for end in (start, finish))
    last += (int(finish["_M_node"]) - int(start["_M_node"])) // WORD * per_node

    def block(index: int) -> Storage:
        address, skipped = int(start["_M_node"][index]), index * per_node
        return Storage(address, array_of(_argument(whole, 0), per_node),
                       range(address + max(first - skipped, 0) * size,
                             address + min(last - skipped, per_node) * size))

    return Container(last - first, (start["_M_node"][index // per_node][index % per_node]
                                    for index in range(first, last)),
                     blocks=map(block, range(last // per_node + 1)))


def _adapter(whole: Object) -> Container | None:
    return container_in(whole["c"])


def _linked(whole: Object, link: Object, count: int, type: Type,
            links: tuple[str, ...]) -> Iterator[Object]:
    """Each node begins with the pointer to the next."""
    node, offset = int(link), _node_type(links, type).members[-1].offset
    for _ in range(count):
        yield whole.at(node + offset, type)
        node = whole.memory.word(node)


def _list(whole: Object) -> Container:
    head = whole["_M_impl"]["_M_node"]
    count = int(head["_M_size"])
    return Container(count, _linked(whole, head["_M_next"], count, _argument(whole, 0), LIST_LINKS),
                     links=LIST_LINKS)


def _hash_table(whole: Object) -> Container:
    table = whole["_M_h"]
    count, type = int(table["_M_element_count"]), _argument(table, 1)
    items = _linked(whole, table["_M_before_begin"]["_M_nxt"], count, type, HASH_LINKS)
    return Container(count, items, is_map=class_name(whole.type).endswith("map"), links=HASH_LINKS)


def _tree(whole: Object) -> Container:
    tree, word = whole["_M_t"], whole.memory.word

    def below(node: int, depth: int) -> Iterator[Object]:
        if depth > DEEPEST_TREE:
            raise Unknown
        if node:
            yield from below(word(node + LEFT), depth + 1)
            yield whole.at(node + WORD * len(TREE_LINKS), _argument(tree, 1))
            yield from below(word(node + RIGHT), depth + 1)

    return Container(int(tree["_M_impl"]["_M_node_count"]),
                     below(int(tree["_M_impl"]["_M_header"]["_M_parent"]), 0),
                     is_map=class_name(whole.type).endswith("map"), links=TREE_LINKS)


READERS: dict[str, Callable[[Object], Container | None]] = {
    "string": _string, "array": _array, "vector": _vector, "deque": _deque, "list": _list,
    **dict.fromkeys(["stack", "queue", "priority_queue"], _adapter),
    **dict.fromkeys(["map", "set", "multimap", "multiset"], _tree),
    **dict.fromkeys(["unordered_map", "unordered_set", "unordered_multimap", "unordered_multiset"],
                    _hash_table),
}
