"""Rules on whether the section is there and whole."""
