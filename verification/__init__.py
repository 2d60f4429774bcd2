"""Runs Jiban on problems with independent solutions, and tabulates the errors. See README.md."""
