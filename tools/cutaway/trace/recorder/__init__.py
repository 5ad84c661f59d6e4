"""Stops the program at each of its own lines and reads it. This package runs inside GDB."""
