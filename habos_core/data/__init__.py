"""Reading, downloading, generating and writing tables."""
