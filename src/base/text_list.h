/* The values of an option that may be given several times. */
#ifndef PDIST_BASE_TEXT_LIST_H
#define PDIST_BASE_TEXT_LIST_H

#include "base/common.h"

enum { MAX_LIST_ITEMS = 32 };

struct text_list {
    char *at[MAX_LIST_ITEMS];
    size_t count;
};

#endif
