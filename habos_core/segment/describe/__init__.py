"""What is worked out about a fitted partition: its profiles, tests and stability."""
