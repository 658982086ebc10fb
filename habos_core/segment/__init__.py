"""The commands that cluster, label and score a user's own file."""
