/* The tables that tools write, each a preset of the table reader. */
#ifndef PDIST_INPUT_FORMATS_TABLES_H
#define PDIST_INPUT_FORMATS_TABLES_H

#include "input/format.h"

/* Of load generators */
extern const struct format pdist_jmeter_csv_format, pdist_k6_csv_format, pdist_vegeta_csv_format,
    pdist_hey_format, pdist_ab_format, pdist_fio_format;

/* Of benchmark harnesses */
extern const struct format pdist_matlab_format, pdist_gbench_csv_format, pdist_criterion_csv_format,
    pdist_benchmarkdotnet_format;

/* Of aggregates, which are recognised only to be refused */
extern const struct format pdist_jmeter_report_format, pdist_ab_percentiles_format,
    pdist_matlab_summary_format, pdist_benchmarkdotnet_report_format, pdist_hyperfine_csv_format,
    pdist_jmh_csv_format, pdist_locust_format;

#endif
