"""kbench.c, one binary on both kernels."""

import re

from bench.measuring import against, static, table
from linux import harness

SHARE_OF_LINUX = {
    "null_syscall": "1/2.5", "touch_page": "1/2.5", "caught_segv": "1/2", "brk_cycle": "1/4",
    "mmap_cycle": "1/4", "regions_3000": "1/4", "regions_30000": "1/4", "fork_cycle": "1/4",
    "thread_cycle": "1/3", "futex_handover": "1/2",
}


def ticks(kernel, icount):
    """{operation: ticks of rdtsc for one}"""
    console = harness.boot(kernel, harness.cpio({"/init": static("kbench")}), icount=icount)
    assert "bench done" in console, f"kbench failed on {kernel.name}:\n{console[-2000:]}"
    return {name: int(count) for name, count in re.findall(r"^bench (\w+) (\d+)$", console, re.M)}


def _on_both(icount):
    return ticks(harness.cutaway(), icount), ticks(harness.linux(), icount)


def _rows(ours, theirs, limits):
    return [[f"`{name}`", f"{ours[name]:,}", f"{theirs[name]:,}",
             *against(ours[name] / theirs[name], limit)] for name, limit in limits.items()]


def _growth(ours, theirs, large, small, limit):
    our_growth, their_growth = (each[large] / each[small] for each in (ours, theirs))
    return [f"`{large}` over `{small}`", f"{our_growth:.3g}", f"{their_growth:.3g}",
            *against(our_growth, limit)]


def instructions():
    ours, theirs = _on_both(icount=0)
    return table(["Guest instructions", "Cutaway", "Linux", "Ratio", "Target", "Result"],
                 [*_rows(ours, theirs, SHARE_OF_LINUX),
                  _growth(ours, theirs, "regions_30000", "regions_3000", "1.5"),
                  _growth(ours, theirs, "threads_1000", "threads_100", "1.05")])


def wall_time():
    ours, theirs = _on_both(icount=None)
    return table(["Host clock ticks", "Cutaway", "Linux", "Ratio", "Target", "Result"],
                 _rows(ours, theirs, dict.fromkeys(SHARE_OF_LINUX, "1")))
