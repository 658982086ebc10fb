"""Labelling new rows, and checking them against the rows of the fit."""
