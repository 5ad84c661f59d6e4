"""Adds the checks of --check to assembly: gcc's own at -O0, and the user's. lib/check has the
functions that they call."""
