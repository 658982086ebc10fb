"""How any method is found, fed and run."""
