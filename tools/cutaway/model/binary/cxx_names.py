"""C++ names, cut down to what a student would have written."""

import re

TEMPLATE_ARGUMENTS = re.compile(r"(?<!operator)(?<!operator<)<[^<>]*>")
DEFAULT_ARGUMENT = re.compile(
    r", std::(?:allocator|char_traits|less|hash|equal_to|default_delete)<")

# From the Itanium C++ ABI, section 5.1.
OPERATORS = dict(pair.split(":") for pair in """
    nw:_new na:_new[] dl:_delete da:_delete[] ps:+ ng:- ad:& de:* co:~ pl:+ mi:- ml:* dv:/ rm:% an:&
    or:| eo:^ aS:= pL:+= mI:-= mL:*= dV:/= rM:%= aN:&= oR:|= eO:^= ls:<< rs:>> lS:<<= rS:>>= eq:==
    ne:!= lt:< gt:> le:<= ge:>= ss:<=> nt:! aa:&& oo:|| pp:++ mm:-- cm:, pm:->* pt:-> cl:() ix:[]
    """.split())
ABBREVIATIONS = {"St": "std", "Sa": "std::allocator", "Sb": "std::basic_string",
                 "Ss": "std::basic_string", "Si": "std::basic_istream",
                 "So": "std::basic_ostream", "Sd": "std::basic_iostream"}
START = re.compile(r"_Z(?:L|(?P<nested>N)[rVK]*[RO]?)?")
LENGTH = re.compile(r"\d+")
# Within template arguments: what has no letters that open or close a part, and a whole literal.
OPAQUE = re.compile(r"[ST][0-9A-Z]*_|S[a-z]|A\d*_|D[^tT]|L[a-z]n?\d+E|(?<=[E_])n?\d+(?=E)")


def plain_name(name: str) -> str:
    """std::vector::push_back, for std::vector<int, std::allocator<int> >::push_back."""
    while TEMPLATE_ARGUMENTS.search(name):
        name = TEMPLATE_ARGUMENTS.sub("", name)
    return name.replace("__cxx11::", "").replace("basic_string", "string").rstrip()


def plain_type_name(name: str) -> str:
    """vector<int>, for vector<int, std::allocator<int> >."""
    while match := DEFAULT_ARGUMENT.search(name):
        end, depth = match.end(), 1
        while depth and end < len(name):
            depth += {"<": 1, ">": -1}.get(name[end], 0)
            end += 1
        name = name[:match.start()] + name[end:]
    return name.replace(" >", ">").replace("__cxx11::", "").replace("basic_string<char>", "string")


def demangled(symbol: str) -> str:
    """The plain name within a linker's symbol. Types are passed over, since no report shows them.
    A symbol of a rarer form comes back as it is."""
    start = START.match(symbol)
    if not start:
        return symbol
    parts: list[str] = []
    at = start.end()
    while at < len(symbol) and symbol[at] != "E":
        pair = symbol[at:at + 2]
        if pair[0] == "I":
            at = _after_arguments(symbol, at)
        elif length := LENGTH.match(symbol, at + (pair[0] in "BL")):
            at = length.end() + int(length[0])
            name = symbol[length.end():at]
            if pair[0] != "B":  # which is a tag, such as cxx11
                parts.append("(anonymous namespace)" if name.startswith("_GLOBAL__N") else name)
        elif name := _abbreviated(pair, parts):
            parts.append(name)
            at += 2
        else:
            return symbol
        if not start["nested"] and pair != "St":
            break
    return plain_name("::".join(parts)) or symbol


def _abbreviated(pair: str, parts: list[str]) -> str:
    if pair in OPERATORS:
        return "operator" + OPERATORS[pair].replace("_", " ")
    if parts and re.fullmatch(r"[CD]\d", pair):  # a constructor or a destructor
        return "~" * (pair[0] == "D") + parts[-1].rpartition("::")[2]
    return ABBREVIATIONS.get(pair, "")


def _after_arguments(symbol: str, at: int) -> int:
    depth = 0
    while at < len(symbol):
        if opaque := OPAQUE.match(symbol, at):
            at = opaque.end()
        elif length := LENGTH.match(symbol, at):
            at = length.end() + int(length[0])
        else:
            depth += 1 if symbol[at] in "IJNFXLD" else -1 if symbol[at] == "E" else 0
            at += 2 if symbol[at] == "D" else 1
            if not depth:
                break
    return at
