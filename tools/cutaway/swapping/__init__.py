"""`cutaway swap`: compares the replacement policies on one program."""
