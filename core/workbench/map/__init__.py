"""The map: the rows on two features, and the regions that a model makes of that plane."""
