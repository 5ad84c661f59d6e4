"""The heaps beside glibc's malloc: `cutaway lab` on the traces that ship with it."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench.measuring import table
from support import CUTAWAY

HEAPS = ["free-list", "bitmap", "pool", "composite", "glibc", "glibc-tuned"]
PEERS = ["glibc", "glibc-tuned"]


def allocators():
    with tempfile.TemporaryDirectory() as directory:
        report = Path(directory, "lab.json")
        subprocess.run([CUTAWAY, "lab", "--json", report, *(f"--heap={heap}" for heap in HEAPS)],
                       stdout=subprocess.DEVNULL, check=True)
        results = json.loads(report.read_text())["results"]

    def of(heap, figure):
        return [result[figure] for result in results if result["heap"] == heap]

    cost = {heap: statistics.geometric_mean(of(heap, "instructions_per_op")) for heap in HEAPS}
    return table(
        ["Heap", "Mean utilisation", "Worst", "Instructions a call",
         *(f"Over {peer}'s" for peer in PEERS)],
        [[f"`{heap}`", f"{statistics.mean(of(heap, 'utilisation')):.1%}",
          f"{min(of(heap, 'utilisation')):.1%}", f"{cost[heap]:,.0f}",
          *(f"{cost[heap] / cost[peer]:.2f}" for peer in PEERS)] for heap in HEAPS])
