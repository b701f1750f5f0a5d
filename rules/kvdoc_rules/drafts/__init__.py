"""The text that `--fix` writes."""
