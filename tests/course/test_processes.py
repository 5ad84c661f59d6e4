"""The figures of the chapter "More for operating systems". See also test_on_linux.py."""

from course.evidence import HEX, figure, output, part, rows, symbols
from support import cutaway


def test_each_thread_has_a_stack_above_a_guard():
    stacks = rows(rf"local at {HEX}, in:\n +{HEX}-{HEX}  rw-.*\n(?: +{HEX}-{HEX}  ---)?",
                  part("threads", 1))
    assert len(stacks) == 3 and all(start <= local < end for local, start, end, *_ in stacks)
    assert all((low, high) == (start - 4096, start) for _, start, _, low, high in stacks[1:])
    assert figure(rf"works\n.*SIGSEGV: write at {HEX}", part("threads", 1)) == stacks[1][1] - 4


def test_threads_share_all_but_their_own_variables():
    shared = rows(rf"global = (\d) at {HEX} +\*block = (\d) at {HEX}", part("threads", 2))
    assert shared == [(n, symbols("threads")["global"], n, shared[0][3]) for n in (1, 2, 3)]
    own = rows(rf"own = (\d) at {HEX} = gs(-\d+), where gs starts at {HEX}", part("threads", 3))
    assert len({place for _, place, _, _ in own}) == 3
    assert all((value, place) == (1, base + own[0][2]) for value, place, _, base in own)


def test_races_loses_updates_only_without_the_lock():
    counter = symbols("races")["counter"]
    assert rows(r"^  (\w+) +(\S+)", part("races", 1)) == [
        ("mov", f"{counter:#x},%eax"), ("add", "$0x1,%eax"), ("mov", f"%eax,{counter:#x}")]
    for number, wanted in (2, {2, 3, 4}), (3, {4}):
        totals = list(map(int, figure(r"12 are: (.*)", part("races", number)).split()))
        seed, again = figure(r"Seed (\d+) again gives (\d)", part("races", number))
        drawn = rows(r"stores \d +(\d)", part("races", number))
        assert set(totals) == wanted and totals[seed - 1] == again == drawn[-1] == min(wanted)


def test_after_fork_one_address_has_two_values():
    drawn = rows(rf"{HEX} -> frame {HEX}, (\S+), value (\d)", part("copy-on-write", 1))
    assert len({row[0] for row in drawn}) == 1
    before, shared, copied, after = (row[1:] for row in drawn)
    assert before[0] == shared[0] == after[0] != copied[0]
    assert (shared[1:], copied[1:], after[2]) == (("read-only", 1), ("writable", 2), 1)


def test_only_a_first_write_to_a_shared_frame_costs_a_frame():
    assert rows(r"^  the .*? +(\d+) +(\d+) +(\d+) +(\d+)$", output("copy-on-write")) == [
        (100, 0, 0, 100), (3, 3, 3, 97), (3, 0, 0, 97), (3, 3, 0, 100)]


def test_copy_on_write_takes_no_slot_of_the_disk_for_a_frame():
    run = cutaway("run", "--frames=8", "copy-on-write")
    assert run.returncode == 1 and "swapped out" in run.stderr
    assert "the child reads" not in run.stdout


def test_swapping_writes_a_page_only_when_it_is_dirty():
    stages = rows(rf"{HEX}  (nowhere|in a frame|on the disk)\D*?(?:(\d) +(\d))? +(\d) +(\d)$",
                  part("swapping", 1))
    assert [(entry & 0xfff, *rest) for entry, *rest in stages] == [
        (0, "nowhere", "", "", 0, 0),
        (0x067, "in a frame", 1, 1, 0, 0), (0x800, "on the disk", "", "", 1, 0),
        (0x027, "in a frame", 1, 0, 1, 1), (0x800, "on the disk", "", "", 1, 1),
        (0x067, "in a frame", 1, 1, 1, 2), (0x800, "on the disk", "", "", 2, 2)]
    assert "its read gave 42" in part("swapping", 1) and "a part of RAM" in part("swapping", 1)


def simulated(references, frames, is_clock):
    """What each frame holds after each reference, as the lesson draws it, and the faults."""
    held, accessed, hand, columns, faults = ["."] * frames, set(), 0, [], 0
    for page in references:
        if page not in held:
            while is_clock and held[hand] in accessed:
                accessed.remove(held[hand])
                hand = (hand + 1) % frames
            held[hand], hand, faults = page, (hand + 1) % frames, faults + 1
        accessed.add(page)
        columns.append(tuple(each + "*" * (is_clock and each in accessed) for each in held))
    return columns, faults


def test_swapping_draws_what_the_policies_do_on_paper():
    pictures = rows(r"page used(.*)\n((?:  frame.*\n)+)  fault(.*) (\d+) faults",
                    output("swapping"))
    for (used, frames, marks, faults), is_clock in zip(pictures, [False, False, True], strict=True):
        lines = [line.split()[2:] for line in frames.splitlines()]
        assert (list(zip(*lines)), faults) == simulated(used.split(), len(lines), is_clock)
        assert marks.count("F") == faults
    assert [faults for *_, faults in pictures] == [9, 10, 8]
    assert rows(r"^  (fifo|clock|aging) +(\d+)", part("swapping", 3)) == [
        ("fifo", 9), ("clock", 8), ("aging", 7)]
    assert rows(r"by (\w+) +(\d+)", part("swapping", 4)) == [("rows", 16), ("columns", 128 * 16)]


def test_swapping_counts_the_same_on_a_real_disk():
    printed = cutaway("run", "--swap=4", "--frames=3", "swapping").stdout
    assert "a part of RAM" not in printed
    assert printed.split("== 2.")[1] == output("swapping").split("== 2.")[1]
