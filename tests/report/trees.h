/* Result trees written by hand, and ways to change and render them. */
#ifndef PDIST_TESTS_REPORT_TREES_H
#define PDIST_TESTS_REPORT_TREES_H

#include "result/tree.h"

/* A result of `fit` with `count` equal series of exponential noise, and every key present. */
struct node fit_tree(size_t count);

/* Sets `key` of the object at `path` to `json`, in which strings may have single quotes. */
void change(struct node root, const char *path, const char *key, const char *json);

/* The text report, with one switch on, or none for NULL. Valid until the next call. */
const char *render(struct node root, const char *option);

#endif
