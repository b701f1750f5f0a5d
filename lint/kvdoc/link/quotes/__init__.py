"""Compares quoted text with the strings of a package, word by word."""
