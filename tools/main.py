"""What the `cutaway` launcher runs."""

import gc
import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(__file__))
    gc.set_threshold(50_000)  # a short run is over before there is garbage worth looking for
    from cutaway.cli import main
    status = main(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
