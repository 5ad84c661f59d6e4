"""C++ library names, cut down to what a student would have written."""

import re

TEMPLATE_ARGUMENTS = re.compile(r"(?<!operator)(?<!operator<)<[^<>]*>")


def plain_name(name: str) -> str:
    """std::vector::push_back, for std::vector<int, std::allocator<int> >::push_back."""
    while TEMPLATE_ARGUMENTS.search(name):
        name = TEMPLATE_ARGUMENTS.sub("", name)
    return name.replace("__cxx11::", "").replace("basic_string", "string")
