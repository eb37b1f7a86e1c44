"""Workbooks: xlsx, xlsb, xls and ods.

python-calamine reads the values. It lays a sheet out whole and tells nothing of number formats, so a survey of the
file comes first, and finds each sheet's size and the cells whose format changes what they mean.
"""

from .reading import read_workbook

__all__ = ["read_workbook"]
