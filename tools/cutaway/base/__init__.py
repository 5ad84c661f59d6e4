"""What every other package uses: errors, paths, options, and the rules for files and terminals."""
