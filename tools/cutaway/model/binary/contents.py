"""What a compilation unit defines: its functions, and the variables that have fixed addresses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from .entries import Entry, children, own_value, tag_of, text_of, value_of
from .scopes import NAMED_SCOPES, Scope, Variable, qualified_name
from .types import Type
from .unit import Unit

COMPILERS_OWN = ("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")
TYPE_TAGS = ("structure_type", "class_type", "union_type", "enumeration_type")


@dataclass(frozen=True)
class Static:
    address: int
    type: Type
    name: str
    is_global: bool
    function: str | None  # of a static local


class Contents:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit

    @cached_property
    def _top_level(self) -> list[Entry]:
        """An assembler's entries say no more than its labels."""
        return [] if self.unit.is_assembly else list(self.unit.top.iter_children())

    def _functions_among(self, entries: list[Entry]) -> list[Scope]:
        scopes = (Scope(each, self.unit, None) for each in entries if tag_of(each) == "subprogram")
        return [scope for scope in scopes if scope.ranges]

    @cached_property
    def _outer_functions(self) -> list[Scope]:
        return self._functions_among(self._top_level)

    @cached_property
    def _inner_functions(self) -> list[Scope]:
        """Nested functions, lambdas and the like. Finding them means reading most of the unit."""
        def below(entries: list[Entry]) -> Iterator[Entry]:
            for entry in entries:
                is_std = tag_of(entry) == "namespace" and text_of(entry) in ("std", "__gnu_cxx")
                if tag_of(entry) in ("subprogram", "lexical_block", *NAMED_SCOPES) and not is_std:
                    inner = list(entry.iter_children())
                    yield from inner
                    yield from below(inner)

        return self._functions_among(list(below(self._top_level)))

    @property
    def functions(self) -> list[Scope]:
        return self._outer_functions + self._inner_functions

    def function_at(self, pc: int) -> Scope | None:
        return (next((each for each in self._outer_functions if each.holds(pc)), None)
                or next((each for each in self._inner_functions if each.holds(pc)), None))

    @cached_property
    def _variables(self) -> list[Variable]:
        return [Variable(entry, self.unit, None) for entry in self._top_level
                if tag_of(entry) == "variable"]

    def variable(self, name: str) -> Variable | None:
        """A definition, or else a declaration. None if two namespaces both have one."""
        named = [each for each in self._variables if each.name == name]
        found = [each for each in named if not each.is_extern] or named
        return found[0] if len(found) == 1 else None

    def type(self, name: str) -> Type | None:
        return next((self.unit.type_at(entry) for entry in self._top_level
                     if tag_of(entry) in TYPE_TAGS and not own_value(entry, "declaration")
                     and text_of(entry) == name), None)

    def statics(self) -> Iterator[tuple[Variable, Scope | None]]:
        """The user's, each with its function if it is a static local."""
        def is_wanted(variable: Variable) -> bool:
            return (variable.address is not None and variable.name not in ("", *COMPILERS_OWN)
                    and self.unit.is_own(variable.entry))

        yield from ((variable, None) for variable in filter(is_wanted, self._variables))
        for namespace in children(self.unit.top, "namespace"):
            inner = children(namespace, "variable") if self.unit.is_own(namespace) else []
            variables = (Variable(entry, self.unit, None) for entry in inner)
            yield from ((variable, None) for variable in filter(is_wanted, variables))
        for function in self.functions:
            for scope in function.with_all_inner() if self.unit.is_own(function.entry) else []:
                yield from ((variable, function) for variable in filter(is_wanted, scope.variables))

    def static(self, variable: Variable, function: Scope | None) -> Static:
        is_global = self.unit.is_pascal or bool(value_of(variable.entry, "external"))
        return Static(variable.address or 0, variable.type,
                      qualified_name(variable.entry, self.unit), is_global,
                      function.name if function else None)
