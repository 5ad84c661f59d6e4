"""What the `cutaway` launcher runs."""

import gc
import sys

if __name__ == "__main__":
    gc.set_threshold(50_000)  # a short run is over before there is garbage worth looking for
    from cutaway.commands.cli import main
    status = main(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
