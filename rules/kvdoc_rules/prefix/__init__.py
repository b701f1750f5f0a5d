"""Rules on the code and config that break a cached prefix."""
