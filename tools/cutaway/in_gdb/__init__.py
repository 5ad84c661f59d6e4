"""The code that runs inside GDB. No other package imports gdb."""
