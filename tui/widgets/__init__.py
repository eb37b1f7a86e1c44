"""The widgets that draw a session."""
