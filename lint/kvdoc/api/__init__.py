"""What a rule sees."""
