"""Examines a crashed program, and weighs the evidence. The findings are data."""
