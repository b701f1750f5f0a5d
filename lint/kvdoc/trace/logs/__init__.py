"""One reader for each way in which requests are kept."""
