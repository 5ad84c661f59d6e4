"""A step in words."""

import os

from cutaway.model.recording.data import CallNode, Listed, Step
from cutaway.views.signals import signal_name


def instruction_text(instruction: Listed) -> str:
    return instruction.text + f" <{instruction.target}>" * bool(instruction.target)


def process_name(step: Step) -> str:
    return f"{'Child' if step.runner.child else 'Parent'}, process {step.map.pid}"


def caption(step: Step) -> str:
    who = [process_name(step)] * bool(step.runner.child or step.sharing or step.others)
    who += [f"{'t' if who else 'T'}hread {step.runner.thread}"] * (
        step.threads > 1 or step.runner.thread > 1)
    return ", ".join(who) + ": " * bool(who) + _happening(step)


def _happening(step: Step) -> str:
    place = f"{os.path.basename(step.line.path)}:{step.line.number}"
    if step.event == "call":
        return f"{step.function} has just been called, {place}"
    if isinstance(ended := step.detail, CallNode):
        return f"{ended.label} has returned{f' {ended.result}' if ended.result else ''}, to {place}"
    if isinstance(step.detail, int):
        return f"{signal_name(step.detail)} in {step.function}, {place}"
    listing = step.processor.listing if step.processor else []
    what = "".join(f"{instruction_text(each)}, " for each in listing if each.address == step.eip)
    return f"{step.function} is about to run {what}{place}"
