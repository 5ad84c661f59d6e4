"""The heaps that can stand in for glibc's malloc, and how a program comes to use one."""

from pathlib import Path

from . import rebuild


def static_object(name: str) -> Path:
    """The heap as an object file that defines malloc and its family, and nothing else."""
    return rebuild.heap(f"{name}.o")


def link_arguments(name: str) -> list[str]:
    """What to add to a static link for the program to use this heap."""
    # Before leaks are listed, this frees what glibc keeps of ended threads. Nothing else links it.
    return [str(static_object(name)), *["-Wl,-u,__libpthread_freeres"] * (name == "page")]


def preload_library(name: str) -> Path:
    """The library that a dynamic program preloads to use this heap."""
    return rebuild.heap(f"{name}.so")
