"""Builds the site in build/site, or serves it."""

import argparse
import contextlib
import os
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from cutaway.base.errors import CutawayError, describe
from cutaway.base.paths import BUILD, ROOT
from .building import build_site
from .places import files_under
from .sources import gather_sources

SITE, SOURCES = BUILD / "site", BUILD / "source"


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the site may be built again at any time
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


def serve(port: int) -> None:
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(SITE)))
    except (OSError, OverflowError) as error:
        raise CutawayError(f"cannot use port {port} ({error}); PORT=N chooses another") from None
    with server, contextlib.suppress(KeyboardInterrupt):
        print(f"The site is at http://127.0.0.1:{server.server_port}/ until you press Ctrl-C.",
              flush=True)
        server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(prog="cutaway.site", description=__doc__)
    parser.add_argument("action", choices=("build", "serve"))
    parser.add_argument("--examples", type=lambda text: Path(text).expanduser().absolute())
    parser.add_argument("--source", action="store_true")
    parser.add_argument("--port", type=int, default=8000)
    args = parser.parse_args()
    if args.action == "serve":
        return serve(args.port)
    os.chdir(ROOT)
    build_site(SITE, args.examples)
    megabytes = sum(path.stat().st_size for path in files_under(SITE)) / 1e6
    print(f"The site is in {SITE.relative_to(ROOT)} ({megabytes:.0f} MB).")
    if args.source:
        gather_sources(SOURCES)
        print(f"Its source packages are in {SOURCES.relative_to(ROOT)}. Publish both folders.")


if __name__ == "__main__":
    try:
        main()
    except (CutawayError, OSError) as error:
        sys.exit(f"cutaway: {describe(error)}")
