"""The host side of Cutaway: the command line, the QEMU driver, the model and its views."""

VERSION = "0.1.0"
