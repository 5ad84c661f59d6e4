"""Usage: python3 -m describe man|bash|zsh"""

import sys

from . import completion, man_page
from .interface import commands

WRITERS = {"man": man_page.roff, "bash": completion.bash, "zsh": completion.zsh}

if __name__ == "__main__":
    print("\n".join(WRITERS[sys.argv[1]](commands())))
