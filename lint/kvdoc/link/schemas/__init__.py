"""Reads a tool's parameters as JSON Schema, from a plain schema, a builder's calls, a class or a signature."""
