"""Calls in progress: unwinding them, and dividing each frame into slots."""
