"""Every number and decision, in words."""
