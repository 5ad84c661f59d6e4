"""Reads how far a replayer had come when it was stopped. This runs inside GDB."""

import pickle
from pathlib import Path

import gdb


def main(_question: str, answer: str) -> None:
    begun = int(gdb.parse_and_eval("**(unsigned **) &replay_progress"))
    Path(answer).write_bytes(pickle.dumps(begun))
