"""Writes the generated traces into a directory."""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from cutaway.base.errors import CutawayError, describe
from cutaway.base.outputs import Inputs, Kind, Output, write_text
from .trace_file import Operation, text_of

Pattern = Iterator[Operation]


def merging(size: int, rounds: int) -> Pattern:
    """Three neighbours are freed, and then one request needs all their room."""
    for first in range(0, 4 * rounds, 4):
        yield from (Operation("a", first + part, size) for part in range(3))
        yield from (Operation("f", first + part) for part in (0, 2, 1))
        yield Operation("a", first + 3, 3 * size)
        yield Operation("f", first + 3)


def alternating(small: int, large: int, pairs: int) -> Pattern:
    """Small and large blocks alternate. The large are freed, and still larger ones follow."""
    for pair in range(pairs):
        yield Operation("a", 3 * pair, small)
        yield Operation("a", 3 * pair + 1, large)
    yield from (Operation("f", 3 * pair + 1) for pair in range(pairs))
    yield from (Operation("a", 3 * pair + 2, small + large) for pair in range(pairs))
    yield from (Operation("f", 3 * pair + part) for pair in range(pairs) for part in (0, 2))


def scattered(seed: int, size: Callable[[random.Random], int], blocks: int) -> Pattern:
    """Each block is freed at a random time after it is allocated."""
    chance = random.Random(seed)
    events = []
    for id in range(blocks):
        events.append((float(id), Operation("a", id, size(chance))))
        events.append((id + (blocks - id) * chance.random() + 0.5, Operation("f", id)))
    yield from (operation for _, operation in sorted(events))


def growing(buffers: int, start: int, step: int, note: int, rounds: int) -> Pattern:
    """Buffers grow by realloc, a little at a time, while short-lived notes come and go."""
    yield from (Operation("a", buffer, start) for buffer in range(buffers))
    for round in range(rounds):
        yield Operation("a", buffers + round, note)
        if round:
            yield Operation("f", buffers + round - 1)
        yield Operation("r", round % buffers, start + step * (1 + round // buffers))
    yield from (Operation("f", id) for id in [*range(buffers), buffers + rounds - 1])


def shipped() -> dict[str, Pattern]:
    return {
        "merging": merging(3000, 600),
        "alternating-small": alternating(24, 104, 1500),
        "alternating-large": alternating(200, 1400, 1000),
        "random-uniform": scattered(1, lambda chance: 1 + int(20_000 * chance.random()), 1500),
        "random-skewed": scattered(2, lambda chance: int(2 ** (2 + 12 * chance.random())), 3000),
        "growing-one": growing(1, 1000, 200, 48, 800),
        "growing-three": growing(3, 600, 40, 20, 1500),
    }


def varied(seed: int) -> dict[str, Pattern]:
    """The same kinds with other sizes, for judging an allocator on traces that it has not seen."""
    chance = random.Random(seed)

    def between(low: int, high: int) -> int:
        return int(low * (high / low) ** chance.random())

    largest, powers = between(4000, 40_000), between(9, 15)
    return {
        "merging": merging(between(1000, 10_000), 600),
        "alternating-small": alternating(between(8, 64), between(80, 500), between(1000, 4000)),
        "alternating-large": alternating(between(64, 500), between(1000, 8000), between(500, 2000)),
        "random-uniform": scattered(seed, lambda each: 1 + int(largest * each.random()), 2000),
        "random-skewed": scattered(seed, lambda each: int(4 * 2 ** (powers * each.random())), 3000),
        "growing-one": growing(1, between(100, 5000), between(4, 300), between(8, 200),
                               between(500, 3000)),
        "growing-three": growing(3, between(100, 5000), between(4, 300), between(8, 200),
                                 between(500, 3000)),
    }


def write(patterns: dict[str, Pattern], directory: Path) -> list[Path]:
    paths = [directory / f"{name}.rep" for name in patterns]
    Inputs().check(Output(path, Kind.TRACE, "a trace", is_named_by_user=False) for path in paths)
    for path, pattern in zip(paths, patterns.values()):
        write_text(path, text_of(list(pattern)))
    return paths


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python3 -m cutaway.lab.patterns", description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--seed", type=int, help="vary the sizes; without it, the shipped traces")
    args = parser.parse_args()
    try:
        args.directory.mkdir(parents=True, exist_ok=True)
        write(shipped() if args.seed is None else varied(args.seed), args.directory)
    except (CutawayError, OSError) as error:
        parser.exit(1, f"cutaway: {describe(error)}\n")
