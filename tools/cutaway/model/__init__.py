"""The one model of memory: a stopped program as regions, frames, values and heap blocks.

`snapshot.Snapshot` reads it, and runs inside GDB. `data` defines it and `text` draws it; those
two can be imported anywhere.
"""
