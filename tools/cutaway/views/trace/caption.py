"""A step in words."""

import os

from cutaway.model.recording.data import CallNode, Step


def caption(step: Step) -> str:
    place = f"{os.path.basename(step.line.path)}:{step.line.number}"
    if step.event == "call":
        return f"{step.function} has just been called, {place}"
    if isinstance(ended := step.detail, CallNode):
        return f"{ended.label} has returned{f' {ended.result}' if ended.result else ''}, to {place}"
    if step.event == "signal":
        return f"{step.detail} in {step.function}, {place}"
    return f"{step.function} is about to run {place}"
