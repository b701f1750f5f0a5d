"""Follows a part of a request back to the values that keep it from being cached."""
