"""The rules, and the YAML that says how to read READMEs and source."""
