"""The page and the pictures of `cutaway trace`."""
