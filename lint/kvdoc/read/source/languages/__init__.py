"""One module for each language, with a method for each kind of node in its grammar."""
