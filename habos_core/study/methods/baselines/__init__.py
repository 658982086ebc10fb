"""The usual tools, from their own packages. A module each, so an upgrade re-runs only its own."""
