"""What every rule needs: how a job is run, its stores, and the hashes of its code and files."""
