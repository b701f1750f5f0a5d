"""Reads and validates `.kvdoc.yaml`."""
