#!/usr/bin/python3
"""Writes law_references.h: values from SciPy that the tests of lines and laws are held to."""
import subprocess
from pathlib import Path

import numpy as np
from scipy import integrate, optimize, stats

# SPEC SDM91 on a Sun SPARCcenter 2000, from N. J. Gunther, Guerrilla Capacity Planning (2007).
LOADS = np.array([1.0, 18, 36, 72, 108, 144, 216])
THROUGHPUTS = np.array([64.9, 995.9, 1652.4, 1853.2, 1828.9, 1775, 1702.2])


def numbers(values):
    return "{" + ", ".join("NAN" if np.isnan(v) else repr(float(v)) for v in values) + "}"


def array(declaration, rows):
    return f"static const {declaration}[] = {{{', '.join(map(numbers, rows))}}};\n\n"


def usl(load, gamma, alpha, beta):
    return gamma * load / (1 + alpha * (load - 1) + beta * load * (load - 1))


def simulate(law, rate, burst):
    """Integrates dN/dt = -X(N) from group to group. Gives the mean users, or NaN on collapse."""
    def empty(_, state):
        return state[0]

    empty.terminal = True
    left = 0
    for _ in range(400):
        left, area = integrate.solve_ivp(
            lambda _, state: [-usl(max(state[0], 1), *law), state[0]], (0, burst / rate),
            [left + burst, 0], events=empty, rtol=1e-10, atol=1e-10).y[:, -1]
    return area * rate / burst if left < 1000 else np.nan


x = np.arange(1.0, 13) * 10
y = (30 + 2 * x + np.random.default_rng(1).normal(0, 4, 12)).round(2)
line = stats.linregress(x, y)
residuals = y - line.intercept - line.slope * x
distance = stats.kstest(residuals / residuals.std(ddof=2), "norm").statistic
law, covariance = optimize.curve_fit(usl, LOADS, THROUGHPUTS, (90, 0.03, 1e-4), xtol=1e-14,
                                     ftol=1e-14)
reach = stats.t.ppf(0.975, 4) * np.sqrt(np.diag(covariance))
groups = [(1000, 5), (1000, 300), (1800, 20), (1800, 150), (1800, 500), (1000, 3000), (2000, 10)]

path = Path(__file__).with_suffix(".h")
path.write_text(
    "/* Written by law_references.py. */\n"
    "#ifndef PDIST_TESTS_LAW_REFERENCES_H\n#define PDIST_TESTS_LAW_REFERENCES_H\n\n"
    '#include <math.h>\n\n#include "stats/line.h"\n\n'
    + array("struct point line_points", zip(x, y))
    + "static const struct line_fit reference_line = "
    + numbers([line.intercept, line.slope, line.intercept_stderr, line.stderr, line.rvalue, np.nan,
               distance, np.nan]) + ";\n\n"
    + "/* SPEC SDM91, from N. J. Gunther, Guerrilla Capacity Planning (2007). */\n"
    + array("struct point sdm91", zip(LOADS, THROUGHPUTS))
    + array("struct { double value, high; } sdm91_terms", zip(law, law + reach))
    + array("struct { double rate, burst, users; } sdm91_groups",
            ((*group, simulate(law, *group)) for group in groups))
    + "#endif\n")
subprocess.run(["clang-format", "-i", path], check=True)
