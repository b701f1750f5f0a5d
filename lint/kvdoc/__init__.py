"""A documentation linter for repositories that build LLM agents."""

__version__ = "0.2.0"
