"""All that touches a terminal: the workbench and the command line."""
