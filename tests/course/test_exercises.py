"""Does the exercises as a student would, on a changed copy, and checks what the answers say."""

import pytest

from course.evidence import HEX, figure, rows
from cutaway.toolchain import catalog
from support import run_with_json


@pytest.fixture
def changed(tmp_path):
    """Runs a copy of a lesson, in which each key of CHANGES has been replaced by its value."""

    def run(name, changes):
        (original,) = catalog.find(name).sources
        source = original.read_text()
        for old, new in changes.items():
            assert old in source
            source = source.replace(old, new, 1)
        copy = tmp_path / f"my {original.name}"
        copy.write_text(source)
        result = run_with_json(tmp_path, copy.name, cwd=tmp_path)
        assert result.returncode != 125, result.stderr
        result.fault = result.report["fault"]
        return result

    return run


@pytest.mark.parametrize("value, area", [("", ".bss"), (" = {1}", "data")])
def test_layout(changed, value, area):
    run = changed("layout", {"int zeroed;": f"int zeroed; char big[1000000]{value};"})
    sizes = dict(rows(r"\| (\.bss|data) +(\d+) [ K]?B", run.stdout))
    assert [name for name, size in sizes.items() if size > 900] == [area]


def test_paging(changed):
    run = changed("paging", {"*page = 1;": "(void)*(volatile char *)page;"})
    before, after = figure(r"(\d+) before, (\d+) after", run.stdout)
    assert before == after and figure(r"after it .*, (.*)", run.stdout) == "read-only"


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
        "PARAMETER(side),": "int more = 1; PARAMETER(side), PARAMETER(second), LOCAL(more),",
    })
    offsets = {name: offset for offset, name in rows(r"ebp(\S+) +\| (\w+) ", run.stdout)}
    assert offsets["second"] == 12 and abs(offsets["more"] - offsets["area"]) == 4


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


def test_dangling(changed):
    run = changed("dangling", {"int i = 20;": "static int i = 20;"})
    assert rows(r"reads (\d+)", run.stdout) == [20, 20]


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
