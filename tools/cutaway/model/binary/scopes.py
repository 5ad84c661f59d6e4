"""Functions, the blocks and inlined calls within them, and their variables."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from .cxx_names import plain_name
from .entries import (Entry, Expression, children, expression, lineage, own_value, referred_to,
                      tag_of, text_of, value_of)
from .lines import SourceLine
from .types import Type
from .unit import Unit

NAMED_SCOPES = ("namespace", "structure_type", "class_type", "union_type")


def qualified_name(entry: Entry, unit: Unit) -> str:
    """Such as Stack::push."""
    parts, outer = [text_of(entry)], lineage(entry)[-1]
    while not unit.is_c and (outer := outer.get_parent()) and tag_of(outer) in NAMED_SCOPES:
        name = text_of(outer) or "(anonymous namespace)" * (tag_of(outer) == "namespace")
        if not name:
            break
        parts.insert(0, name)
    return plain_name("::".join(parts))


class Variable:
    def __init__(self, entry: Entry, unit: Unit, function: Entry | None) -> None:
        self.entry, self.unit = entry, unit
        self.name = text_of(entry)
        self.is_parameter = tag_of(entry) == "formal_parameter"
        self.is_extern = bool(own_value(entry, "declaration"))
        self.ebp_offset: int | None = None
        self.cfa_offset: int | None = None  # from the address just above the return address
        self.address: int | None = None  # if it is static
        place = own_value(entry, "location")
        operations = expression(place) if isinstance(place, list) else ()
        names = [each.op_name for each in operations]
        # The place at that offset holds the variable's address.
        self.is_indirect = names in (["DW_OP_fbreg", "DW_OP_deref"], ["DW_OP_breg5", "DW_OP_deref"])
        if len(names) == 1 or self.is_indirect:
            self._note_simple_place(names[0], operations[0].args, function)

    def _note_simple_place(self, name: str, arguments: list[int], function: Entry | None) -> None:
        base = own_value(function, "frame_base") if function and name == "DW_OP_fbreg" else None
        base_name = [each.op_name for each in expression(base)] if isinstance(base, list) else []
        if name == "DW_OP_addr":
            self.address = arguments[0] + self.unit.bias
        elif name == "DW_OP_addrx":
            self.address = self.unit.listed_address(arguments[0])
        elif name == "DW_OP_breg5" or base_name == ["DW_OP_reg5"]:
            self.ebp_offset = arguments[0]
        elif base_name == ["DW_OP_call_frame_cfa"]:
            self.cfa_offset = arguments[0]

    @property
    def type(self) -> Type:
        return self.unit.type_of(self.entry)

    @property
    def is_automatic(self) -> bool:
        """Each call has its own."""
        is_constant = self.unit.is_pascal and "DW_AT_const_value" in self.entry.attributes
        return self.address is None and not self.is_extern and not is_constant


@dataclass(frozen=True)
class CallSite:
    """What optimised code says of a call that it makes."""

    return_address: int
    callee: Entry | None
    is_tail_call: bool
    arguments: dict[str, Expression]  # by the operation that names the register


class Scope:
    """A function, an inlined call or a block."""

    def __init__(self, entry: Entry, unit: Unit, outer: "Scope | None") -> None:
        self.entry, self.unit = entry, unit
        self.is_inlined = tag_of(entry) == "inlined_subroutine"
        self.is_block = tag_of(entry) == "lexical_block"
        self.function: Scope = outer.function if outer else self  # whose frame it uses
        self.ranges = unit.ranges_of(entry)

    def holds(self, pc: int) -> bool:
        return any(pc in span for span in self.ranges)

    @property
    def start(self) -> int:
        return self.ranges[0].start

    @cached_property
    def name(self) -> str:
        return qualified_name(self.entry, self.unit)

    @property
    def result(self) -> Type:
        return self.unit.type_of(self.entry)

    @property
    def first_line(self) -> int | None:
        return value_of(self.entry, "decl_line") or None

    @property
    def called_at(self) -> SourceLine | None:
        """Where an inlined call is written."""
        file = self.unit.lines.file(own_value(self.entry, "call_file"))
        return SourceLine(file, own_value(self.entry, "call_line")) if file else None

    @property
    def is_nested(self) -> bool:
        """It is declared within another function, whose variables it can reach."""
        return tag_of(lineage(self.entry)[-1].get_parent()) in ("subprogram", "lexical_block")

    @property
    def is_written_by_compiler(self) -> bool:
        """An implicit constructor, destructor or assignment. Its line is only that of its class."""
        return bool(value_of(self.entry, "artificial") and value_of(self.entry, "object_pointer")
                    and not self.name.endswith("operator()"))

    def _contents(self, entry: Entry) -> Iterator[Entry]:
        for child in entry.iter_children():
            tag = tag_of(child)
            if tag == "GNU_formal_parameter_pack" or (
                    tag == "lexical_block" and not self.unit.ranges_of(child)):
                yield from self._contents(child)
            else:
                yield child

    @cached_property
    def variables(self) -> list[Variable]:
        found = [Variable(entry, self.unit, self.function.entry)
                 for entry in self._contents(self.entry)
                 if tag_of(entry) in ("formal_parameter", "variable") and text_of(entry)]
        # The copy of an inlined function may list them in another order than the source.
        return sorted(found, key=lambda variable: int(lineage(variable.entry)[-1].offset))

    @cached_property
    def inner(self) -> list["Scope"]:
        return [Scope(entry, self.unit, self) for entry in self._contents(self.entry)
                if tag_of(entry) in ("lexical_block", "inlined_subroutine")]

    def around(self, pc: int) -> list["Scope"]:
        """The scopes that hold PC, from the innermost out to this one."""
        inner = next((scope for scope in self.inner if scope.holds(pc)), None)
        return [*(inner.around(pc) if inner else []), self]

    def with_all_inner(self) -> Iterator["Scope"]:
        yield self
        for scope in self.inner:
            yield from scope.with_all_inner()

    @cached_property
    def call_sites(self) -> list[CallSite]:
        return [self._call_site(entry) for scope in self.with_all_inner()
                for entry in self._contents(scope.entry) if tag_of(entry).endswith("call_site")]

    def _call_site(self, entry: Entry) -> CallSite:
        """DWARF 5 has renamed what was gcc's extension."""
        arguments = {}
        for each in children(entry, "call_site_parameter", "GNU_call_site_parameter"):
            value = own_value(each, "call_value") or own_value(each, "GNU_call_site_value")
            if value and (place := expression(own_value(each, "location") or [])):
                arguments[place[0].op_name] = expression(value)
        origin = "call_origin" if "DW_AT_call_origin" in entry.attributes else "abstract_origin"
        after = own_value(entry, "call_return_pc") or own_value(entry, "low_pc") or 0
        is_jump = own_value(entry, "call_tail_call") or own_value(entry, "GNU_tail_call")
        return CallSite(after + self.unit.bias, referred_to(entry, origin), bool(is_jump),
                        arguments)
