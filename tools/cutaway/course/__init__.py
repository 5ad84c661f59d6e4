"""The course: its lessons, and their text as the terminal, the ISO and the manual show it."""
