"""What the classes of the C++ library hold. The names and the layout of nodes are those of
libstdc++'s ABI. A container may be damaged or not built yet, so each walk has a bound."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .binary.types import RECORDS, Kind, Type, integer
from .data import WORD
from .errors import Unknown
from .objects import Object

CHAR, BOOL = integer("char", 1, True), Type(Kind.BOOLEAN, "bool", 1)
CHAR.is_text = True
LIST_LINKS, TREE_LINKS = 2 * WORD, 4 * WORD  # bytes before a node's value
LEFT, RIGHT = 2 * WORD, 3 * WORD
DEEPEST_TREE = 64
DEQUE_NODE = 512


@dataclass
class Container:
    count: int
    items: Iterator[Object]
    array: Object | None = None  # the items, if they lie in one piece
    is_map: bool = False  # each item is a pair of a key and a value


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


def _argument(whole: Object, index: int) -> Type:
    arguments = whole.type.bare.template_arguments
    if index >= len(arguments):
        raise Unknown
    return arguments[index]


def _in_one_piece(array: Object) -> Container:
    count = array.type.bare.count
    return Container(count, (array[index] for index in range(count)), array)


def _string(whole: Object) -> Container:
    """By position: a compiler may leave the class's description to the library."""
    if whole.address is None or whole.type.size == WORD:  # or it has the layout of before C++11
        raise Unknown
    start, length = (whole.memory.word(whole.address + at) for at in (0, WORD))
    return _in_one_piece(whole.at(start, CHAR.array(length)))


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
    return _in_one_piece(whole.at(int(start), element.array(count)))


def _deque(whole: Object) -> Container:
    start, finish = whole["_M_impl"]["_M_start"], whole["_M_impl"]["_M_finish"]
    size = _argument(whole, 0).size or 1
    per_node = max(DEQUE_NODE // size, 1)
    first, last = ((int(end["_M_cur"]) - int(end["_M_first"])) // size for end in (start, finish))
    last += (int(finish["_M_node"]) - int(start["_M_node"])) // WORD * per_node
    return Container(last - first, (start["_M_node"][index // per_node][index % per_node]
                                    for index in range(first, last)))


def _adapter(whole: Object) -> Container | None:
    return container_in(whole["c"])


def _linked(whole: Object, link: Object, count: int, type: Type, offset: int) -> Iterator[Object]:
    """Each node begins with the pointer to the next."""
    node = int(link)
    for _ in range(count):
        yield whole.at(node + offset, type)
        node = whole.memory.word(node)


def _list(whole: Object) -> Container:
    head = whole["_M_impl"]["_M_node"]
    count = int(head["_M_size"])
    return Container(count, _linked(whole, head["_M_next"], count, _argument(whole, 0), LIST_LINKS))


def _hash_table(whole: Object) -> Container:
    table = whole["_M_h"]
    count, type = int(table["_M_element_count"]), _argument(table, 1)
    is_wide_number = type.bare.kind not in RECORDS and type.size == 2 * WORD
    items = _linked(whole, table["_M_before_begin"]["_M_nxt"], count, type,
                    2 * WORD if is_wide_number else WORD)
    return Container(count, items, is_map=class_name(whole.type).endswith("map"))


def _tree(whole: Object) -> Container:
    tree, word = whole["_M_t"], whole.memory.word

    def below(node: int, depth: int) -> Iterator[Object]:
        if depth > DEEPEST_TREE:
            raise Unknown
        if node:
            yield from below(word(node + LEFT), depth + 1)
            yield whole.at(node + TREE_LINKS, _argument(tree, 1))
            yield from below(word(node + RIGHT), depth + 1)

    return Container(int(tree["_M_impl"]["_M_node_count"]),
                     below(int(tree["_M_impl"]["_M_header"]["_M_parent"]), 0),
                     is_map=class_name(whole.type).endswith("map"))


READERS: dict[str, Callable[[Object], Container | None]] = {
    "string": _string, "array": _array, "vector": _vector, "deque": _deque, "list": _list,
    **dict.fromkeys(["stack", "queue", "priority_queue"], _adapter),
    **dict.fromkeys(["map", "set", "multimap", "multiset"], _tree),
    **dict.fromkeys(["unordered_map", "unordered_set", "unordered_multimap", "unordered_multiset"],
                    _hash_table),
}
