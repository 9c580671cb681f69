/* A log with a warm-up, a step, a load, factors and stalls on a beat: all that `explain` seeks. */
#ifndef PDIST_TESTS_SERVICE_LOG_H
#define PDIST_TESTS_SERVICE_LOG_H

#include "session.h"

/* Its rows are out of the order of their times. */
static inline pdist_status read_service_log(struct session *session)
{
    enum { ROWS = 600, ROW_BYTES = 48 };
    static char log[ROWS * ROW_BYTES];
    int length = snprintf(log, ROW_BYTES, "timestamp,path,users,bytes,time_ms\n");
    for (int row = 0; row < ROWS; row++) {
        int i = (row + ROWS / 2) % ROWS, size = i * 37 % 101;
        int took = 100 + i * i % 7 + 30 * (i > 400) + 200 * (i < 9) + 70 * (i % 7 == 0) +
                   50 * (size > 90) + 9000 * (i % 40 == 15);
        length += snprintf(log + length, ROW_BYTES, "%d,p%d,%d,%d,%d\n", 1700000000 + 10 * i, i % 7,
                           1 + i / 100, size, took);
    }
    pdist_status status = pdist_set_option(session->context, "fields", "true");
    if (status == PDIST_OK)
        status = pdist_set_option(session->context, "column", "time_ms");
    return status == PDIST_OK ? read_text(session, log) : status;
}

#endif
