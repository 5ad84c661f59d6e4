"""Looks for leaks in a process that is exiting. This runs inside GDB."""

import pickle
from pathlib import Path

from ..model.heaps.leaks import check_leaks
from ..model.snapshot import Snapshot


def main(_question: str, answer: str) -> None:
    Path(answer).write_bytes(pickle.dumps(check_leaks(Snapshot())))
