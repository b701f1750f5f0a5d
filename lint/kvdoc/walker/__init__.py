"""Finds the root, its files, and the packages among them."""
