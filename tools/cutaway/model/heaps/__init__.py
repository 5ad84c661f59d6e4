"""The heap: a reader for each allocator."""
