"""`cutaway grade`: a class of submissions against a directory of tests."""
