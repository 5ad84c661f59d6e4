"""Does the exercises as a student would, on a changed copy, and checks what the answers say."""

import re

import pytest

from course.evidence import HEX, figure, rows
from cutaway.toolchain import catalog
from support import cutaway, need_pascal, run_with_json


@pytest.fixture
def changed(tmp_path):
    """Runs a copy of a lesson, in which each key of CHANGES has been replaced by its value."""

    def run(name, changes, *options):
        original = catalog.find(name).sources[0]
        source = original.read_text()
        for old, new in changes.items():
            assert old in source
            source = source.replace(old, new, 1)
        copy = tmp_path / f"my {original.name}"
        copy.write_text(source)
        result = run_with_json(tmp_path, *options, copy.name, cwd=tmp_path)
        assert result.returncode != 125, result.stderr
        result.fault = result.report["fault"]
        return result

    return run


@pytest.mark.parametrize("value, area", [("", ".bss"), (" = {1}", "data")])
def test_layout(changed, value, area):
    run = changed("layout", {
        "int zeroed;": f"int zeroed; char big[1000000]{value};",
        "    return 0;":
        'printf("the file has %ld\\n", lseek(open("/proc/self/exe", 0), 0, SEEK_END));',
    })
    sizes = dict(rows(r"\| (\.bss|data) +(\d+) [ K]?B", run.stdout))
    assert [name for name, size in sizes.items() if size > 900] == [area]
    assert (figure(r"the file has (\d+)", run.stdout) > 1000000) == bool(value)


def test_paging(changed):
    run = changed("paging", {"*page = 1;": "(void)*(volatile char *)page;"})
    before, after = figure(r"(\d+) before, (\d+) after", run.stdout)
    assert before == after and figure(r"after it .*, (.*)", run.stdout) == "read-only"


def test_paging_with_nothing_touched(changed):
    run = changed("paging", {"*page = 1;": "mmap(NULL, 100 * MB, PROT_READ | PROT_WRITE, "
                                           "MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);"})
    before, after = figure(r"(\d+) before, (\d+) after", run.stdout)
    assert before == after


def test_storage(changed):
    mended = "static_factorial(record.n - 1) : 1;\n    if (n > 1) record.n++;"
    run = changed("storage", {"static_factorial(record.n - 1) : 1;": mended})
    assert rows(r"3! = (\d)", run.stdout) == [6, 6]


def test_padding(changed):
    run = changed("padding", {"char a;\n    int b;\n    double8 c;": "double8 c; int b; char a;"})
    assert rows(r"(\d+) bytes:", run.stdout) == [16, 20, 16]


def test_null(changed):
    reading = 'int *p = NULL; printf("%.4s", (char *)&p[0x08048000 / 4]);'
    run = changed("null", {"set_value(node, 7);": reading})
    assert run.stdout.endswith("\x7fELF")


def test_wild(changed):
    changes = {"0x5eed5eed": "ADDRESS(&target)", "number_slot,": "target, number_slot,"}
    run = changed("wild", changes)
    assert figure(r"\*pointer = 1 +(\w+)", run.stdout) == "works"


def test_bare(changed):
    run = changed("bare", {"mov eax, SYS_EXIT": "ret\nmov eax, SYS_EXIT"})
    assert (run.fault["address"], run.fault["access"]) == (1, "execute")


def test_frames(changed):
    run = changed("frames", {
        "int side)": "int side, int second)", "square(b)": "square(b, 9)",
        "int area = side * side;": "int area = side * side; int more = second;",
    })
    offsets = {name: offset for offset, name in rows(r"ebp(\S+) +\| (\w+) ", run.stdout)}
    assert offsets["second"] == 12 and abs(offsets["more"] - offsets["area"]) == 4
    square = run.stdout.split("+-- square")[1].split("esp =")[0]
    assert rows(r"\| (second|more) +(\d+) \| (\w+)", square) == [
        ("second", 9, "parameter"), ("more", 9, "local")]


@pytest.mark.parametrize("kind, use", [("char", ""), ("double", ""), ("double", "second++;")])
def test_frames_with_a_parameter_that_gcc_copies(changed, kind, use):
    run = changed("frames", {"int side)": f"int side, {kind} second)", "square(b)": "square(b, 9)",
                             "int area =": f"{use} int area ="})
    caller, square = run.stdout.split("+-- add_squares")[1].split("esp =")[0].split("+-- square")
    if use:  # the argument can no longer be recognised by its value
        assert "not known" in caller and "padding" not in caller
    else:
        passed, *copies = rows(r"ebp(\S+) +\| second +9 \| (\w+)", square)
        assert passed == (12, "argument" if copies else "parameter")
        assert all(offset < 0 and role == "parameter" for offset, role in copies)
        assert copies or kind == "char"  # gcc 16 uses a char where it was passed


def test_locals(changed):
    ending = 'returning");\n    DRAW_STACK(1);'
    run = changed("locals", {ending: ending + "memset(name, 'A', 12); puts(\"still running\");"})
    assert run.stdout.endswith("still running\n") and "stack smashing detected" in run.stderr
    assert run.report["signal"] == "SIGABRT"


def test_activation_tree(changed):
    run = changed("activation-tree", {"30, 20}": "30, 20, 80, 50, 70, 60}"})
    calls = rows(r"^ +\d+  [|+ -]*(\w+)\S+ +main (.*)", run.stdout)
    assert [function for function, _ in calls].count("sort") == 15 and len(calls) == 22
    assert max(len(stack.split()) for _, stack in calls) == 4


def test_conventions(changed):
    run = changed("conventions", {"    call_foo();\n": """
        static unsigned before, after;
        void (*volatile f)(int, int, int) = (void (*)(int, int, int))f_stdcall;
        __asm__ volatile("mov %%esp, %0" : "=m"(before));
        f(1, 2, 3);
        __asm__ volatile("mov %%esp, %0" : "=m"(after));
        printf("off by %d\\n", after - before);"""})
    assert figure(r"off by (.*)", run.stdout) == 12 and run.returncode == 0


def test_returns(changed):
    run = changed("returns", {
        "RECORD(struct big fresh = give_big(); address = ADDRESS(&fresh));":
        "struct big old; address = ADDRESS(&old); RECORD(old = give_big());",
    })
    assert rows(r": (\w+) cop", run.stdout) == ["two", "two"]


def test_vla(changed):
    run = changed("vla", {"with_array(20)": "with_array(3000000)"})
    assert run.fault["cause"] == "stack-overflow"


@pytest.mark.parametrize("mended", [
    {"int i = 20;": "static int i = 20;"},
    {"int *pointer = &i;": "int *pointer = malloc(sizeof i); *pointer = i;"}])
def test_dangling(changed, mended):
    assert rows(r"reads (\d+)", changed("dangling", mended).stdout) == [20, 20]


@pytest.mark.parametrize("letters, harmed", [(16, []), (17, ["saved"]), (21, ["return", "saved"])])
def test_overflow(changed, letters, harmed):
    run = changed("overflow", {"A" * 24: "A" * letters})
    links = rows(rf"(return|saved) \w+ +{HEX}", run.stdout)
    assert [slot for (slot, old), (_, new) in zip(links[:2], links[2:]) if old != new] == harmed
    assert harmed or run.returncode == 0


def test_access_links(changed):
    run = changed("access-links", {
        "            inner();": "static int calls; if (calls++) inner(); else middle();",
    })
    assert figure(r"a at .* links followed: (\d)", run.stdout) == 3
    assert rows(r"^  (\w+) +\d  0x", run.stdout) == "main outer middle middle inner helper".split()


def test_dynamic_scope(changed):
    source = catalog.find("dynamic-scope").sources[0].read_text()
    show = source[source.index("    void show(void)"):source.index("    void shadow(void)")]
    run = changed("dynamic-scope", {
        show: "", "        show();": show + "show(); ", "    show();\n    heading": "heading",
    })
    assert rows(r"links .* x = (\d)", run.stdout) == [2, 2]


def test_parameters(changed):
    run = changed("parameters", {"int main(void)\n{": """
        static void by_copy(int x, int *y_home, int *z_home, bool is_left_first)
        {
            int y = *y_home, z = *z_home;
            y = y + 1, z = z + x;
            is_left_first ? (*y_home = y, *z_home = z) : (*z_home = z, *y_home = y);
            printf("restored %d\\n", a);
        }
        int main(void)
        {
            a = 2, b = 3, by_copy(a + b, &a, &a, true);
            a = 2, by_copy(a + b, &a, &a, false);"""})
    assert rows(r"restored (\d)", run.stdout) == [7, 3]


def test_pascal():
    """It is done on paper, from the sizes that the lesson prints."""
    need_pascal()
    printed = cutaway("run", "pascal").stdout
    first, second = rows(r"frame: .* = (\d+) bytes", printed)
    real, address = figure(r"\+ y (\d)", printed), figure(r"address of y (\d)", printed)
    assert rows(r"(\d+) and (\d+) bytes.*would have (\d+)", catalog.find("pascal").answer) == [
        (first + 2, second + 2, first + 2 - address + real)]


def test_brk(changed):
    run = changed("brk", {'heading("Beyond the break");': """
        char *past = sbrk(0);
        *past = 7, sbrk(1), printf("raised %d\\n", *past);
        sbrk(-page), sbrk(page), printf("raised %d\\n", *past);"""})
    assert rows(r"raised (\d)", run.stdout) == [7, 0]


def test_mmap(changed):
    assert 'file holds "hello"' in changed("mmap", {"MAP_SHARED": "MAP_PRIVATE"}).stdout


def test_libraries(changed):
    run = changed("libraries", {
        'open_library("libm.so.6"), "cos"': 'libm, "cos"',
        "    double (*cosine)": 'void *libm = open_library("libm.so.6"); double (*cosine)',
        "cosine(0));": "cosine(0)); dlclose(libm); cosine(0);",
    })
    assert run.fault["address"] == figure(rf"finds cos at {HEX}", run.stdout)
    assert run.report["signal"] == "SIGSEGV"


def test_wholesale(changed):
    run = changed("wholesale", {
        "mmap(NULL, size,": "mmap(NULL, size += 16,",
        "    return block == MAP_FAILED ? NULL : block;": """
            *(size_t *)block = size;
            return (char *)block + 16;
        }
        static void simple_free(char *block)
        {
            munmap(block - 16, *(size_t *)(block - 16));""",
        'require(simple_malloc(SIZE), "mmap");': "simple_free(simple_malloc(SIZE + 9 * i));",
    })
    assert figure(r"one mmap per request +(\d+) +(\d+)", run.stdout) == (1000, 0)


def test_bitmap(changed):
    """Two heaps with the same blocks in use, which only the second bit tells apart."""
    def map_after(*sizes):
        taking = "".join(f"take(&bitmap_heap, {size});" for size in sizes)
        run = changed("bitmap", {"int main(void)\n{": "int main(void) {" + taking + """
            printf("map %u\\n", (unsigned)bitmap_state.bitmap.map[0]); return 0;"""})
        return [figure(r"map (\d+)", run.stdout) >> 2 * block & 3 for block in range(3)]

    one, two = map_after(256), map_after(128, 128)
    assert one != two and list(map(bool, one)) == list(map(bool, two)) == [True, True, False]


def test_free_list(changed):
    the_rest = "put_back(c), put_back(e), put_back(a), put_back(f); return 0;"
    run = changed("free-list", {"put_back(c);": the_rest})
    assert run.stdout.endswith(" [free 4096]\n")


def test_pool(changed):
    run = changed("pool", {"{1, 4, 2}": "{1, 4, 2, 1}"})
    assert "free list: 1 -> 2 -> 4 -> 1 -> 2" in run.stdout and "a circle" in run.stdout
    assert run.fault["cause"] == "double-free" and "slab_bitmap_give" in run.stderr


def test_composite(changed):
    run = changed("composite", {"    blocks[i] = take": "sizes[i] = 32; blocks[i] = take"})
    held = dict(rows(r"^  (\S+) +\d+ KB +(\d+) KB", run.stdout))
    assert set(sorted(held, key=held.get)[:2]) == {"pool", "composite"}
    assert held["bitmap"] >= 3000 * 128 // 1024 > held["free-list"] >= 3000 * 48 // 1024


def test_closures(changed):
    calling = {"    do_other_work();": 'do_other_work(); printf("late %d\\n", adder(1));'}
    assert changed("closures", calling).report["outcome"] == "signal"
    add = "    int add(int number)\n    {\n        return number + total;\n    }\n"
    run = changed("closures", {**calling, add: "", "int total = amount;": "total = amount;",
                               "static int apply": f"int total; {add} static int apply"})
    assert figure(r"late (\d+)", run.stdout) == 11 and "no trampoline" in run.stdout


def test_displays(changed):
    run = changed("displays", {'helper");\n    LEAVE(2);': 'helper");'})
    assert "inner calls helper" in run.stdout
    assert not re.search(r"helper has returned +main +outer", run.stdout)


def test_unwinding(changed):
    run = changed("unwinding", {"catch (int)": "catch (char)"})
    assert "about to throw" in run.stdout and "a destructor runs" not in run.stdout
    assert run.report["signal"] == "SIGABRT"


def test_collector(changed):
    run = changed("collector", {"number = ADDRESS(local)": "number = ~ADDRESS(local)",
                                '    heading("Copying': 'return 0; heading("Copying'})
    assert rows(r"^  after +(.*)", run.stdout)[1] == "[B] [A -> B]"


def test_threads(changed):
    run = changed("threads", {
        "static void *work": "static int forever(int n) { return forever(n + 1) + 1; }\n"
                             "static void *work", "    look(view);": "forever(0);"})
    guard = figure(rf"first has .*\n.*\n +{HEX}-{HEX}  ---", cutaway("run", "threads").stdout)
    assert run.fault["address"] in range(*guard)


def test_races(changed):
    changes = {"int main(void)\n{": """
        static void *add(void *none) { for (int i = 0; i < 100000; i++) counter++; return none; }
        int main(void) { run_two(add); printf("%d\\n", counter); return 0;"""}
    totals = [int(changed("races", changes, f"--schedule={seed}").stdout) for seed in (1, 1, 2, 3)]
    assert totals[0] == totals[1] and sum(total < 200000 for total in totals[1:]) >= 2


def test_copy_on_write(changed):
    run = changed("copy-on-write", {"MAP_PRIVATE": "MAP_SHARED"})
    assert figure(r"the child writes +3 +\d+ +(\d+)", run.stdout) == 0
    assert figure(r"^  parent  .*value (\d)", run.stdout) == 2


@pytest.mark.parametrize("frames, faults", [(15, 2048), (16, 16)])
def test_swapping(changed, frames, faults):
    run = changed("swapping", {"ARRAY_FRAMES 8": f"ARRAY_FRAMES {frames}"})
    assert figure(r"by columns +(\d+)", run.stdout) == faults
