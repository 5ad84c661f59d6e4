"""One module for each subcommand of `cutaway`."""
