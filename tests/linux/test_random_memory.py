"""Seeded random sequences of map, unmap, protect, remap, brk, touch and fork agree with Linux."""

from functools import cache

import pytest

from linux import harness

SEEDS = range(1, 25)


def archive(seeds, *words):
    program = harness.build_cases(harness.HERE / "programs/random_memory.c")
    jobs = {str(seed): ["/bin/random", "sequence", str(seed), *words] for seed in seeds}
    return harness.initramfs({"/bin/random": program}, jobs)


@cache
def results(seeds, *words):
    on_linux = harness.run_on_linux(archive(seeds, *words))
    return harness.run_on_cutaway(archive(seeds, *words)), on_linux


@pytest.mark.parametrize("seed", SEEDS)
def test_sequence(seed):
    on_cutaway, on_linux = (found[str(seed)] for found in results(SEEDS))
    if on_cutaway.output != on_linux.output:  # again, step by step, to show where they part
        harness.assert_same(*(found[str(seed)] for found in results((seed,), "verbose")))
    harness.assert_same(on_cutaway, on_linux)
    assert len(set(on_linux.output)) > 15
