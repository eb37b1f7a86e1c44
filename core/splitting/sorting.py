"""Sorting without allocation.

A row is sorted as one whole number, an *entry*: its key in the high half, and its position in the node in the low.
"""

from ..base.arrays import Array, Floats, Ints
from ..base.jit import inline, kernel
from .records import KeyRange
from .scratch_records import RADIX_BITS, Sorting

KEY_SHIFT = 32
POSITION = 0xFFFFFFFF
# Up to this many entries are sorted by comparing them.
FEW = 32


@inline
def bit_length(value: int) -> int:
    bits = 0
    while value >> bits:
        bits += 1
    return bits


@inline
def _distribute(sorting: Sorting, count: int, low: int, shift: int, bits: int) -> int:
    """One stable pass of a radix sort, on a digit of the key, into `spare`. Returns the size of the fullest bin."""
    entries, spare, counts = sorting
    mask = (1 << bits) - 1
    for digit in range(mask + 1):
        counts[digit] = 0
    for i in range(count):
        counts[(((entries[i] >> KEY_SHIFT) - low) >> shift) & mask] += 1
    start = 0
    fullest = 0
    for digit in range(mask + 1):
        size = counts[digit]
        counts[digit] = start
        start += size
        fullest = max(fullest, size)
    for i in range(count):
        digit = (((entries[i] >> KEY_SHIFT) - low) >> shift) & mask
        spare[counts[digit]] = entries[i]
        counts[digit] += 1
    return fullest


@kernel
def _radix_sort(sorting: Sorting, count: int, keys: KeyRange) -> None:
    entries, spare, _ = sorting
    key_bits = bit_length(keys.high - keys.low)
    bits = min(bit_length(count), key_bits, RADIX_BITS)
    if count < FEW << bits and _distribute(sorting, count, keys.low, key_bits - bits, bits) <= FEW:
        # The top digit left only short runs out of order, which an insertion sort puts right.
        for i in range(count):
            entry = spare[i]
            j = i
            while j > 0 and entries[j - 1] > entry:
                entries[j] = entries[j - 1]
                j -= 1
            entries[j] = entry
        return
    shift = 0
    while shift < key_bits:
        _distribute(sorting, count, keys.low, shift, bits)
        for i in range(count):
            entries[i] = spare[i]
        shift += bits


@inline
def sort_entries(sorting: Sorting, count: int, keys: KeyRange) -> None:
    """Sort the first entries of `order`, whose positions ascend."""
    if count > FEW:
        _radix_sort(sorting, count, keys)
        return
    # Counting the smaller entries has no branch to mispredict.
    entries, spare, _ = sorting
    for i in range(count):
        spare[i] = entries[i]
    for i in range(count):
        entry = spare[i]
        smaller = 0
        for j in range(count):
            smaller += spare[j] < entry
        entries[smaller] = entry


@inline
def sort_known(sorting: Sorting, row_keys: Array, rows: int, keys: KeyRange) -> int:
    """Put the rows whose key is known into `order`, sorted. Returns their count."""
    count = 0
    for i in range(rows):
        # Adding 0 widens the key to 64 bits. A blank's entry is written over by the next.
        key = row_keys[i] + 0
        sorting.order[count] = key << KEY_SHIFT | i
        count += key >= 0
    sort_entries(sorting, count, keys)
    return count


@kernel
def sort_by(items: Ints, count: int, value: Floats) -> None:
    """Shell sort of indices by their value, and then by index."""
    gap = count
    while gap > 1:
        gap = max(1, gap * 5 // 11)
        for i in range(gap, count):
            item = items[i]
            j = i
            while j >= gap and (value[items[j - gap]], items[j - gap]) > (value[item], item):
                items[j] = items[j - gap]
                j -= gap
            items[j] = item
