"""Rules that hold the README to the source."""
