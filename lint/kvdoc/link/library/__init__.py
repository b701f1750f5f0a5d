"""What the common functions of standard libraries do to known values. The vocabulary says which names they have."""
