/* The columns of pdist's own perflog, which its writer and its reader share. */
#ifndef PDIST_BASE_PERFLOG_H
#define PDIST_BASE_PERFLOG_H

/* The first cell of each row. */
#define PERFLOG_VERSION "1"
#define PERFLOG_HEADER                                                                             \
    "pdist_perflog,time,system,name,metric,parameters,stat,value,unit,better,reference,lower,"     \
    "upper,status"

enum perflog_column {
    LOG_VERSION,
    LOG_TIME,
    LOG_SYSTEM,
    LOG_NAME,
    LOG_METRIC,
    LOG_PARAMETERS,
    LOG_STAT,
    LOG_VALUE,
    LOG_UNIT,
    LOG_BETTER,
    LOG_REFERENCE,
    LOG_LOWER,
    LOG_UPPER,
    LOG_STATUS,
    LOG_COLUMNS
};

#endif
