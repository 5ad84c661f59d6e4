"""QEMU, the link to the kernel, and one session of a program on it."""
