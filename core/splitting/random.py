"""Random draws with no state. A node's seed depends only on its path, so any order of growth gives one tree."""

from ..base.jit import inline


@inline
def mix(seed: int, salt: int) -> int:
    """A 32-bit hash. No product passes 63 bits, so Python's integers and the compiler's agree."""
    value = (seed + (salt + 1) * 0x3C6EF35F) & 0xFFFFFFFF
    for _ in range(3):
        value = ((value ^ (value >> 16)) * 0x45D9F3B) & 0xFFFFFFFF
    return value ^ (value >> 16)


@inline
def uniform(seed: int, salt: int) -> float:
    """A number from 0 up to, but not including, 1."""
    return mix(seed, salt) / 4294967296.0
