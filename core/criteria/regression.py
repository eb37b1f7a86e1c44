from .squared_error import SQUARED_ERROR

__all__ = ["SQUARED_ERROR"]
