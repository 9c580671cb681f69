/* The log of a load test in JSON or XML: an event for each request, with named fields. Here
 * --where, --by, --run and --param are applied to those fields. */
#ifndef PDIST_INPUT_EVENTS_H
#define PDIST_INPUT_EVENTS_H

#include "input/parameters.h"

struct event_log {
    struct builder *builder;
    field_finder *find;
    struct parameter_list parameters;
    bool saw_event, saw_by, saw_run, saw_parameter[MAX_LIST_ITEMS];
};

/* End the log even after a failure. */
pdist_status pdist_events_start(struct event_log *log, struct builder *builder, field_finder *find);

/* An event without the field of --by joins the series "(blank)". */
pdist_status pdist_add_event(struct event_log *log, void *fields, struct series_facts facts,
                             struct record record);

/* Passes on a failure in `status`, or refuses a --by, --run or --param that no event had. */
pdist_status pdist_events_end(struct event_log *log, pdist_status status);

#endif
