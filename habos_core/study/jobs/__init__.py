"""What every rule needs: stores, logs, and the hashes that keep results fresh."""
