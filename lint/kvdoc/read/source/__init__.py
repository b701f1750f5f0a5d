"""Reads source, YAML and manifests into facts."""
