"""What the executable and its libraries say of themselves. It holds at every stop."""
