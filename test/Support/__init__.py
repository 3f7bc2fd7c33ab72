"""Helpers that the tests of the examples share."""
