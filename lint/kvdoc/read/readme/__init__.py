"""Reads a README into facts: its section, entries and fields."""
