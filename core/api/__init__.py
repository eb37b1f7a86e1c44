"""The Python interface: scikit-learn estimators, and reading a table as a DataFrame."""
