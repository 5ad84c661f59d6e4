"""Records a program's calls of malloc, realloc and free as a trace."""
