"""Looks for leaks in a process that is exiting. This runs inside GDB."""

import pickle
from pathlib import Path

from ..model.heaps.leaks import leaks
from ..model.snapshot import Snapshot


def main(_question: str, answer: str) -> None:
    Path(answer).write_bytes(pickle.dumps(leaks(Snapshot())))
