"""The kernel's own data structures, for when the kernel itself is examined."""
