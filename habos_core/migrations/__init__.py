"""Everything that reads an older stored format. Each migration runs once, when its file is loaded.

A loader imports its migration only on meeting an older version, and gets today's format back.
"""
