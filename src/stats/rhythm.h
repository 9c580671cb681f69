/* Whether events come at a steady beat, among others that do not. */
#ifndef PDIST_STATS_RHYTHM_H
#define PDIST_STATS_RHYTHM_H

#include "sample/sort.h"
#include "sample/sorted.h"

/* More events than this add time and no certainty. A choice. */
enum { MAX_RHYTHM_EVENTS = 256 };

struct events {
    const double *at; /* in ascending order */
    size_t count;     /* up to MAX_RHYTHM_EVENTS */
    double tick;      /* the resolution of `at` */

    /* Where events could have been: the times of the samples among which these were found, in any
     * order. NULL if there was one at every tick. */
    const double *chances;
    size_t chance_count;

    struct sorter *sorter; /* a workspace */
};

struct rhythm {
    double every, slack; /* a beat follows the last after `every`, give or take `slack` */
    double log_p;        /* of so clear a beat at any of the periods tried; 0 if there is none */
};

/* The clearest rhythm, by its shortest period. */
struct rhythm pdist_find_rhythm(const struct events *events);

/* Whether one of the events is one or two periods before or after `place`. */
bool pdist_is_on_beat(struct rhythm rhythm, const struct sorted *events, double place);

#endif
