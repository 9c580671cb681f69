#!/usr/bin/env python3
"""Prints the terms of lane_mills in src/numeric/lanes.h, and their largest relative error."""
import mpmath

TERMS = 20
CENTRE = 5


def scaled_ratio(t: float) -> mpmath.mpf:
    """(x + CENTRE) Phi(-x) exp(x^2 / 2), at t = (x - CENTRE) / (x + CENTRE)."""
    if t >= 1:
        return 1 / mpmath.sqrt(2 * mpmath.pi)
    x = CENTRE * (1 + t) / (1 - t)
    return (x + CENTRE) * mpmath.ncdf(-x) * mpmath.exp(x * x / 2)


def main() -> None:
    mpmath.mp.dps = 50
    terms, error = mpmath.chebyfit(scaled_ratio, [-1, 1], TERMS, error=True)
    print(", ".join(repr(float(term)) for term in reversed(terms)))
    print(f"{float(error / scaled_ratio(1)):.0e}")


if __name__ == "__main__":
    main()
