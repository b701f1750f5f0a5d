"""One module for each language. Only these name the nodes of a grammar."""
