"""How little memory will do."""

from bench.measuring import static, table
from support import cutaway

ENOUGH_MEGABYTES = 8
FEW_FRAMES = 4


def least_megabytes():
    for megabytes in range(1, 65):
        if cutaway("run", "--mem", megabytes, "--timeout", 60, static("hello")).stdout == "hello\n":
            return megabytes
    raise AssertionError("hello does not run even in 64 MB")


def frames_for_a_gigabyte():
    result = cutaway("run", static("reserve"))
    assert result.returncode == 0, result.stderr
    return int(result.stdout)


def memory():
    def row(name, amount, limit):
        return [name, str(amount), str(limit),
                "met" if amount <= limit else f"missed by {amount - limit}"]

    return table(["Memory", "Cutaway", "Target", "Result"], [
        row("Least RAM for a static hello, in MB", least_megabytes(), ENOUGH_MEGABYTES),
        row("Frames to reserve 1 GB and touch one page", frames_for_a_gigabyte(), FEW_FRAMES),
    ])
