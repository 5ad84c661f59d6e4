"""The heaps beside glibc's malloc: `cutaway lab` on recorded programs and on fresh patterns."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench.measuring import table
from cutaway.lab import patterns
from support import CUTAWAY

HEAPS = ["free-list", "bitmap", "pool", "composite", "glibc", "glibc-tuned"]
RECORDINGS = ["lua", "sqlite", "tcc"]
SEEDS = [1001, 1002, 1003]  # the heaps are tuned only on seeds below 100


def _replay():
    with tempfile.TemporaryDirectory() as directory:
        traces, report = list(RECORDINGS), Path(directory, "lab.json")
        for seed in SEEDS:
            Path(directory, str(seed)).mkdir()
            traces += patterns.write(patterns.varied(seed), Path(directory, str(seed)))
        subprocess.run([CUTAWAY, "lab", "--json", report, *(f"--heap={heap}" for heap in HEAPS),
                        *traces], stdout=subprocess.DEVNULL, check=True)
        return json.loads(report.read_text())["results"]


def allocators():
    results = _replay()

    def figures(heap, figure, family=""):
        return [result[figure] for result in results
                if result["heap"] == heap and Path(result["trace"]).name.startswith(family)]

    def cost(heap, family=""):
        return statistics.geometric_mean(figures(heap, "instructions_per_op", family))

    return table(
        ["Heap", "Mean utilisation", "Worst alternating", "Instructions a call",
         "Growing by `realloc`", "Speed"],
        [[f"`{heap}`", f"{statistics.mean(figures(heap, 'utilisation')):.1%}",
          f"{min(figures(heap, 'utilisation', 'alternating-')):.1%}", f"{cost(heap):,.0f}",
          f"{cost(heap, 'growing-'):,.0f}", f"{cost('glibc-tuned') / cost(heap):.2f}"]
         for heap in HEAPS])
