"""The one model of memory: a stopped program as regions, frames, values, heap blocks and findings.

`snapshot.Snapshot` reads it from a `target.Target`. It is plain Python: it starts no process,
imports no GDB, and holds no sentences. `cutaway.views` puts it into words.
"""
