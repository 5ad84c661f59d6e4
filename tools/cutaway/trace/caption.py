"""A step in words."""

import os

from .data import Step


def caption(step: Step) -> str:
    place = f"{os.path.basename(step.line.path)}:{step.line.number}"
    if step.event == "call":
        return f"{step.function} has just been called, {place}"
    if step.event == "return":
        return f"{step.detail}, to {place}"
    if step.event == "signal":
        return f"{step.detail} in {step.function}, {place}"
    return f"{step.function} is about to run {place}"
