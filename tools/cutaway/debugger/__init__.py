"""GDB as Cutaway uses it: how it is started, and the commands that it is taught."""
