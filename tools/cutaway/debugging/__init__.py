"""The host's side of `cutaway debug`: a server between GDB and the machine."""
