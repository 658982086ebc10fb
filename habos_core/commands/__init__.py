"""A module for each command: flags in, a library call, text out."""
