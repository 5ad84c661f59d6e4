"""`make site`: the static files with which Cutaway runs in a browser."""
