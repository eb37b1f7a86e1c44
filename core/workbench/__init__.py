"""The state and the acts of the workbench, with no screen attached."""
