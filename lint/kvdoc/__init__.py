"""A documentation linter for repositories that build LLM agents."""

__version__ = "0.1.0"
