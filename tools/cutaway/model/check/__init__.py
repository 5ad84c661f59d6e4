"""What the run-time part of --check, lib/check, knows and has found."""
