"""What a user can choose, and the algorithms as sets of such choices."""
