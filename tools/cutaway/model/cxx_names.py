"""C++ library names, cut down to what a student would have written."""

import re

TEMPLATE_ARGUMENTS = re.compile(r"(?<!operator)(?<!operator<)<[^<>]*>")


def without_abi_tags(name: str) -> str:
    """g++ tags whatever holds or returns a std::string, as in title[abi:cxx11]."""
    return re.sub(r"\[abi:\w+\]", "", name)


def plain_name(name: str) -> str:
    """std::vector::push_back, for std::vector<int, std::allocator<int> >::push_back."""
    while TEMPLATE_ARGUMENTS.search(name):
        name = TEMPLATE_ARGUMENTS.sub("", name)
    return without_abi_tags(name).replace("__cxx11::", "").replace("basic_string", "string")
