"""Opens a repository, runs the rules, and compares, excuses or fixes what they find."""
