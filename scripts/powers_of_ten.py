#!/usr/bin/env python3
"""Prints src/base/powers.c, from exact arithmetic."""
from fractions import Fraction

MAX_POWER = 100


def leading_bits(power: int) -> int:
    value = Fraction(10) ** power
    while value < 2**63:
        value *= 2
    while value >= 2**64:
        value /= 2
    return int(value)


def main() -> None:
    words = [f"0x{leading_bits(q):016x}," for q in range(-MAX_POWER, MAX_POWER + 1)]
    print('/* Written by scripts/powers_of_ten.py. */\n#include "base/number.h"\n')
    print("const uint64_t pdist_powers_of_ten[2 * MAX_POWER + 1] = {")
    for at in range(0, len(words), 4):
        print("    " + " ".join(words[at:][:4]))
    print("};")


if __name__ == "__main__":
    main()
