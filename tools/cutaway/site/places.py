"""Where the site's parts come from, and where they go."""

import subprocess
from pathlib import Path

from cutaway.base.errors import CutawayError, missing_tool
from cutaway.base.paths import BUILD, ROOT

SOURCE = ROOT / "site"
MODULES = SOURCE / "node_modules"
PARTS = BUILD / "site-parts"  # kept, so that the next build is quick
ROOT_IN_BROWSER = "/cutaway"


def run(*command: str | Path, cwd: Path = SOURCE) -> str:
    """Gives its standard output."""
    try:
        result = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                text=True)
    except FileNotFoundError:
        raise missing_tool(str(command[0])) from None
    if result.returncode:
        raise CutawayError(f"{Path(command[0]).name} has failed, as it says above")
    return result.stdout


def files_under(top: Path) -> list[Path]:
    return sorted(path for path in top.rglob("*")
                  if path.is_file() and "__pycache__" not in path.parts)
