"""The checking kernel raises no false alarm: it passes what the usual kernel passes."""

import pytest
from hostile import test_wrong_programs as hostile

from cutaway.base.paths import BUILD
from cutaway.machine.qemu import CHECKING_CPU
from linux import harness
from linux import test_cases as cases

CHECKING = harness.Kernel("Cutaway", BUILD / "kernel-checked.elf", "failalloc",
                          tuple(CHECKING_CPU))

# hostile/cases/cpu.c runs iret in ring 3, which QEMU 7.2 gets wrong under SMAP (docs/kernel.md).
SUBJECTS = [pytest.param(suite, source.stem, id=source.stem) for suite in (cases, hostile)
            for source in suite.SOURCES if (suite, source.stem) != (hostile, "cpu")]


@pytest.mark.parametrize("suite, subject", SUBJECTS)
def test_no_panic_and_no_leak(suite, subject):
    memory = 256 if suite is cases else 32 if subject == "exhaustion" else 128
    console = harness.boot(CHECKING, suite.archive(), [f"{subject}."], memory=memory, icount=0)
    assert console.endswith("@done\ncutaway: exit 0\n"), console[-3000:]
    results = harness.results_in(console)
    assert results
    for result in results.values():
        harness.assert_sound(result)
