"""The statistics behind the tables and figures."""
