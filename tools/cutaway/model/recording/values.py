"""Ways through a value and its members."""

from collections.abc import Iterator

from ..data import Value

VARIABLES = ("parameter", "local", "array")  # the kinds of slot that the program names


def leaves(value: Value) -> Iterator[Value]:
    if not value.members:
        yield value
    for member in value.members:
        yield from leaves(member)


def pointers_in(value: Value) -> Iterator[Value]:
    return (leaf for leaf in leaves(value) if leaf.pointer is not None)
