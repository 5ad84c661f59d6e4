"""Teaches a GDB of your own Cutaway's commands: gdb -x tools/gdbinit.py, or `source` it."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

from cutaway.debugger import faults, setup  # noqa: E402

setup.configure()
faults.register()
