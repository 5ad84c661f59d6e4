"""The allocator lab: replays traces against a heap, checks it, and measures it."""
