"""The names of signals."""

import signal


def signal_name(number: int) -> str:
    return signal.Signals(number).name if number < 32 else f"SIG{number}"
