"""`cutaway assignment`: kernels with one part left to write, and their grading."""
