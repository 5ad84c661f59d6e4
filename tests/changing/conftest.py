import shutil
import subprocess

import pytest

from cutaway.base.paths import ROOT
from support import PATIENCE

PARTS = "Makefile cutaway boot kernel lib mm tools user iso packaging".split()
BUILT = "kernel kernel-checked kernel.elf kernel-checked.elf heap check".split()


class Checkout:
    """A built copy of the project, which a test may change as a student would."""

    def __init__(self, root):
        self.root = root
        (root / "build").mkdir(parents=True)
        for name in [*PARTS, *(f"build/{each}" for each in BUILT)]:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy2)(ROOT / name, root / name)

    def append(self, name, text):
        with (self.root / name).open("a") as file:
            file.write(text)

    def replace(self, name, old, new):
        text = (self.root / name).read_text()
        assert text.count(old) == 1
        (self.root / name).write_text(text.replace(old, new))

    def cutaway(self, *words, cwd=None):
        return subprocess.run([self.root / "cutaway", *map(str, words)], cwd=cwd or self.root,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              timeout=PATIENCE)


@pytest.fixture(scope="session")
def make_checkout(tmp_path_factory):
    return lambda: Checkout(tmp_path_factory.mktemp("changing") / "my kernel")


@pytest.fixture
def checkout(make_checkout):
    return make_checkout()
