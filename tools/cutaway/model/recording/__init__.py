"""What is recorded at each step of a trace."""
