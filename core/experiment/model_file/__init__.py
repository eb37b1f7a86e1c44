"""The .treelab file: JSON that holds a model's trees and the choices that made them, and no training rows.

docs/formats.md gives the format, and layout.py says how to add to it.
"""

from .layout import ENDING, VERSION
from .reading import is_model, load
from .saved import LabelType, ReopenedTable, Saved
from .writing import encoded, save

__all__ = ["ENDING", "VERSION", "LabelType", "ReopenedTable", "Saved", "encoded", "is_model", "load", "save"]
