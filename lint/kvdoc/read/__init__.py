"""Turns one file into facts, and keeps them by content."""
