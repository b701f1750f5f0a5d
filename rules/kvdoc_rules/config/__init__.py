"""Rules on exceptions that have outlived their reason."""
