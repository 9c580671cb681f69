/* Which part of a distribution moved between two samples. */
#ifndef PDIST_STATS_MOVEMENT_H
#define PDIST_STATS_MOVEMENT_H

#include "sample/evidence.h"

/* Where lower is better; where higher is, each is mirrored, so that the floor is the best speed. */
enum part {
    PART_FLOOR, /* p2 */
    PART_NOISE, /* from there to the median */
    PART_TAIL,  /* from the median to p95 */
    PART_MODE,  /* the share of samples beyond the main valley between modes */
    PARTS
};

struct movement {
    bool known;                    /* both samples have segments, by which to judge */
    double old[PARTS], new[PARTS]; /* a mode's share is NaN where there is only one */
    bool moved[PARTS];
};

/* A part has moved if its segments show that clearly, by `threshold` of the median or more, and
 * beyond what follows from the part below it. False if memory ran out. */
bool pdist_find_movement(const struct evidence *old, const struct evidence *new, double threshold,
                         struct movement *movement);

#endif
