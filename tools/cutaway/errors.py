"""The error that Cutaway reports when it cannot do what was asked."""


class CutawayError(Exception):
    """A failure that the user can act on. The message is one line that names the cause."""
