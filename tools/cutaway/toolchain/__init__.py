"""Compilers, libraries and archives: from the user's files to what the machine boots."""
