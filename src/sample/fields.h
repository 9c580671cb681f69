/* What else the input says of each sample, such as its thread, path or status. A field's texts are
 * numbered, and each sample has the number of its own. */
#ifndef PDIST_SAMPLE_FIELDS_H
#define PDIST_SAMPLE_FIELDS_H

#include "sample/coded_field.h"

enum { MAX_SERIES_FIELDS = 64 }; /* a choice, over three times JMeter's 17 columns */

/* Starts zeroed. */
struct fields {
    struct dictionary names; /* in UTF-8 */
    struct coded_field *at;  /* numbered as the names are */
    bool has_more;           /* fields past MAX_SERIES_FIELDS were left out */
};

/* Gives the value at `index`, which is the latest, a text in the field so named. An empty text is
 * none. `hint` is the field's likely number. Adds to *bytes the memory that this took. False if
 * there was none. */
bool pdist_fields_set(struct fields *fields, size_t index, const char *name, size_t hint,
                      const char *text, uint64_t *bytes);

/* Likewise only finds or adds the field, to be filled with sample/coded_field.h. *field is NULL
 * where it is dropped or left out, and is valid until the next one is added. */
bool pdist_fields_open(struct fields *fields, const char *name, size_t hint,
                       struct coded_field **field, uint64_t *bytes);

/* Pooling takes two steps, and `into` is of `length` values. The first may fail; it recodes `more`,
 * and adds to `into` only names and texts that no value has yet. The second cannot fail. */
bool pdist_fields_prepare_pooling(struct fields *into, struct fields *more, size_t length);
void pdist_fields_pool(struct fields *into, const struct fields *more, size_t length);

void pdist_fields_free(struct fields *fields);

#endif
