"""Who waits for what, and on which line."""

from cutaway.base.terminal import clipped, printable
from cutaway.model.crash.data import Wait
from cutaway.model.places import named
from .place_lines import where
from .wording import say

MOST_WAITS = 6
MOST_NUMBERS = 5


def wait_sentence(wait: Wait) -> str:
    numbers = [str(thread.number) for thread in wait.threads]
    if len(numbers) > MOST_NUMBERS:
        numbers[MOST_NUMBERS - 1:] = [f"{len(numbers) - MOST_NUMBERS + 1} more"]
    who = (f"threads {', '.join(numbers[:-1])} and {numbers[-1]} wait" if len(numbers) > 1
           else f"{say(named(wait.threads[0]))} waits")
    return f"{who} for {say(wait.what)}"


def wait_lines(waits: list[Wait]) -> list[str]:
    lines = []
    for wait in waits[:MOST_WAITS]:
        lines.append(f"  {wait_sentence(wait)}")
        if wait.site:
            lines.append(f"      in {where(wait.site)}    {(wait.source or '').strip()}".rstrip())
    if rest := sum(len(wait.threads) for wait in waits[MOST_WAITS:]):
        lines.append(f"  and {rest} more; --json lists them")
    return [clipped(printable(line)) for line in lines]
