"""Writes the man page and the shells' completion from the command's own parsers, so that they
cannot drift from it. `make install` runs this; an installed Cutaway does not need it."""
