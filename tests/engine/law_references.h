/* Written by law_references.py. */
#ifndef PDIST_TESTS_LAW_REFERENCES_H
#define PDIST_TESTS_LAW_REFERENCES_H

#include <math.h>

#include "stats/line.h"

static const struct point line_points[] = {{10.0, 51.38},   {20.0, 73.29},   {30.0, 91.32},
                                           {40.0, 104.79},  {50.0, 133.62},  {60.0, 151.79},
                                           {70.0, 167.85},  {80.0, 192.32},  {90.0, 211.46},
                                           {100.0, 231.18}, {110.0, 250.11}, {120.0, 272.19}};

static const struct line_fit reference_line = {30.832121212121194, 2.0016853146853153,
                                               1.5760896973822403, 0.021414842017173797,
                                               0.999428211341594,  NAN,
                                               0.2779168976694387, NAN};

/* SPEC SDM91, from N. J. Gunther, Guerrilla Capacity Planning (2007). */
static const struct point sdm91[] = {{1.0, 64.9},    {18.0, 995.9},   {36.0, 1652.4},
                                     {72.0, 1853.2}, {108.0, 1828.9}, {144.0, 1775.0},
                                     {216.0, 1702.2}};

static const struct {
    double value, high;
} sdm91_terms[] = {{89.99523255020846, 129.45820722320911},
                   {0.02772847533224886, 0.053054464085178867},
                   {0.00010436548348812472, 0.00015954808232967994}};

static const struct {
    double rate, burst, users;
} sdm91_groups[] = {{1000.0, 5.0, 16.066181250499888},
                    {1000.0, 300.0, 91.61854332113514},
                    {1800.0, 20.0, 61.37094329724035},
                    {1800.0, 150.0, 107.4046991036431},
                    {1800.0, 500.0, NAN},
                    {1000.0, 3000.0, NAN},
                    {2000.0, 10.0, NAN}};

#endif
