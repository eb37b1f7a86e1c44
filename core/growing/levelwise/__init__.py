"""Growing CART a whole level at a time, in NumPy, for while the kernels are not compiled.

The interpreter pays for every row that a kernel visits, and NumPy only for every call. So here each call serves all
the nodes at one depth and many features at once. The criterion's formulas and the rules for stopping are the kernels'
own, and a test holds the trees equal node for node.
"""

from .growth import grow_levels, suits_levels

__all__ = ["grow_levels", "suits_levels"]
