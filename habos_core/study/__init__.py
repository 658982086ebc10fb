"""Benchmarks driven by a config file."""
