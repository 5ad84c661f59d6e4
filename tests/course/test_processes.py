"""The figures of the chapter "Threads and processes". Linux prints the same: test_on_linux.py."""

from course.evidence import HEX, figure, output, part, rows, symbols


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
