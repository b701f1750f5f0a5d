"""Joins the facts of many files. Nothing here knows any syntax."""
