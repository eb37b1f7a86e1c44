"""Sorting without allocation."""

from ..base.arrays import Floats, Ints
from ..base.jit import inline, kernel
from .records import RADIX_BITS

FEW = 32


@inline
def bit_length(value: int) -> int:
    bits = 0
    while value >> bits:
        bits += 1
    return bits


@inline
def _distribute(source: Ints, target: Ints, count: int, counts: Ints, low: int, shift: int, bits: int) -> int:
    """One stable pass of a radix sort, on a digit of the key. Returns the size of the fullest bin."""
    mask = (1 << bits) - 1
    for digit in range(mask + 1):
        counts[digit] = 0
    for i in range(count):
        counts[(((source[i] >> 32) - low) >> shift) & mask] += 1
    start, fullest = 0, 0
    for digit in range(mask + 1):
        size = counts[digit]
        counts[digit] = start
        start += size
        fullest = max(fullest, size)
    for i in range(count):
        digit = (((source[i] >> 32) - low) >> shift) & mask
        target[counts[digit]] = source[i]
        counts[digit] += 1
    return fullest


@inline
def sort_keys(items: Ints, spare: Ints, counts: Ints, count: int, low: int, high: int) -> None:
    """Sort entries of key << 32 | position, whose keys lie from low to high and whose positions ascend."""
    if count <= FEW:
        # Counting the smaller items has no branch to mispredict.
        for i in range(count):
            spare[i] = items[i]
        for i in range(count):
            item, smaller = spare[i], 0
            for j in range(count):
                smaller += spare[j] < item
            items[smaller] = item
    else:
        _radix_sort(items, spare, counts, count, low, high)


@kernel
def _radix_sort(items: Ints, spare: Ints, counts: Ints, count: int, low: int, high: int) -> None:
    span = bit_length(high - low)
    bits = min(bit_length(count), span, RADIX_BITS)
    if count < FEW << bits and _distribute(items, spare, count, counts, low, span - bits, bits) <= FEW:
        # The top digit left only short runs out of order.
        for i in range(count):
            item, j = spare[i], i
            while j > 0 and items[j - 1] > item:
                items[j] = items[j - 1]
                j -= 1
            items[j] = item
        return
    shift = 0
    while shift < span:
        _distribute(items, spare, count, counts, low, shift, bits)
        for i in range(count):
            items[i] = spare[i]
        shift += bits


@kernel
def sort_by(items: Ints, count: int, value: Floats) -> None:
    """Shell sort of indices by their value, and then by index."""
    gap = count
    while gap > 1:
        gap = max(1, gap * 5 // 11)
        for i in range(gap, count):
            item, j = items[i], i
            while j >= gap and (value[items[j - gap]], items[j - gap]) > (value[item], item):
                items[j] = items[j - gap]
                j -= gap
            items[j] = item
