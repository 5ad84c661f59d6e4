"""What the `cutaway` launcher runs."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(__file__))
    from cutaway.cli import main
    sys.exit(main(sys.argv[1:]))
