"""The ways of cutting a grown tree back, each as a list of steps."""
