/* A series' parameters, gathered from pieces of the input. */
#ifndef PDIST_INPUT_PARAMETERS_H
#define PDIST_INPUT_PARAMETERS_H

#include "input/builder.h"

/* Starts zeroed, and serves for one series after another. */
struct parameter_list {
    struct buffer text; /* name and value, each with its NUL */
    size_t count;
};

void pdist_parameters_clear(struct parameter_list *list);
void pdist_parameters_free(struct parameter_list *list);

/* Copies both. A name that the list already has keeps its first value. */
void pdist_add_parameter(struct parameter_list *list, struct span name, struct span value);

/* Whether a name and a '=' start `text`. */
bool pdist_starts_pair(struct span text);

/* Adds those of "a=1,b=2". A value may have the separator in it. */
void pdist_add_pairs(struct parameter_list *list, struct span pairs, char separator);

/* Adds what the parts of "Sort/1024/8/kind=int/threads:2" say. Numbers without a name are called
 * arg, arg2, arg3 and so on. */
void pdist_add_name_parameters(struct parameter_list *list, struct span name);

/* As pdist_builder_series, with the list as the parameters. */
pdist_status pdist_series_with_parameters(struct builder *builder, struct series_facts facts,
                                          const struct parameter_list *list, size_t *series);

/* Whether any series has a parameter so named, in any letter case. */
bool pdist_has_parameter(const struct pdist_data *data, const char *name);

/* For an input that brings its own parameters, once it is read. A reader of columns refuses a
 * --param that names none. */
void pdist_note_unknown_parameters(struct builder *builder);

/* Copies spans into `buffer`, and points `texts` at them as strings. False if memory ran out. */
bool pdist_terminate_all(struct buffer *buffer, const struct span *spans, size_t count,
                         const char **texts);

#endif
