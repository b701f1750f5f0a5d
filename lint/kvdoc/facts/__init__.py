"""The values that reading gives."""
