/* glibc's regcomp and regexec recurse without a limit of their own. On x86-64 they take about 670
 * bytes of stack for each level of groups, 130 for each operator in a row that can match nothing,
 * and 430 each time a back-reference matches. A counted repeat is written out first, so it
 * multiplies these. The first two are in regcomp, which gets a deep stack, but whose memory grows
 * with the square of the operators. The last is in regexec, on the caller's stack.
 * tests/product/stack.c runs patterns at the limits. */
#include "input/pattern_limits.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_GROUP_DEPTH = 250, MAX_OPERATORS = 5000, MAX_BACK_REFERENCES = 9 };

/* Counts are doubles so that no repeat can overflow them. */
struct cost {
    double operators, back_references;
};

/* What a group holds so far. A repeat applies to its last item. */
struct group {
    struct cost earlier, last;
};

static struct cost total_of(const struct group *group)
{
    return (struct cost){group->earlier.operators + group->last.operators,
                         group->earlier.back_references + group->last.back_references};
}

static void add_item(struct group *group, struct cost item)
{
    *group = (struct group){total_of(group), item};
}

/* Reads one of * + ? {m} {m,} {,n} {m,n}, and returns its last character. */
static const char *repeat(const char *at, struct cost *item)
{
    double least = *at == '+', most = 1;
    bool endless = *at == '*' || *at == '+';
    if (*at == '{') {
        char *end;
        least = most = (double)strtoul(at + 1, &end, 10);
        endless = end[0] == ',' && end[1] == '}';
        if (*end == ',')
            most = (double)strtoul(end + 1, &end, 10);
        at = *end == '}' ? end : end - 1;
    }
    /* x{2,4} is xxx?x?, and x{2,} is xxx*. */
    double copies = endless ? least + 1 : greater(most, least);
    item->operators = copies * item->operators + (copies - least);
    item->back_references *= endless ? MAX_BACK_REFERENCES + 1 : copies;
    return at;
}

/* The last character of the bracket expression that opens at `at`, or of the pattern if it is
 * open. */
static const char *skip_brackets(const char *at)
{
    at += at[1] == '^';
    at += at[1] == ']';
    while (at[1] && *++at != ']') {
        bool opens_class = at[0] == '[' && at[1] && strchr(":.=", at[1]);
        const char *end = opens_class ? strstr(at + 2, (char[]){at[1], ']', '\0'}) : NULL;
        at = end ? end + 1 : at;
    }
    return at;
}

static struct cost cost_of_escape(char escaped)
{
    if (escaped >= '1' && escaped <= '9')
        return (struct cost){1, 1};
    /* A word's boundary is a choice between two anchors. */
    return (struct cost){strchr("bB", escaped) ? 3 : strchr("<>`'", escaped) ? 1 : 0, 0};
}

pdist_status pdist_check_pattern_limits(const char *option, const char *pattern,
                                        struct failure *failure)
{
    struct group groups[MAX_GROUP_DEPTH + 1] = {0}, *group = groups;
    for (const char *at = pattern; *at; at++) {
        if (*at == '(' && group == groups + MAX_GROUP_DEPTH)
            return pdist_fail(failure, PDIST_OVER_LIMIT,
                              "--%s nests more than %d groups; flatten it", option,
                              MAX_GROUP_DEPTH);
        if (*at == '(') {
            *++group = (struct group){.earlier.operators = 2}; /* its two parentheses */
        } else if (*at == ')' && group > groups) {
            group--;
            add_item(group, total_of(group + 1));
        } else if (strchr("*+?{", *at)) {
            at = repeat(at, &group->last);
        } else if (*at == '\\' && at[1]) {
            add_item(group, cost_of_escape(*++at));
        } else {
            add_item(group, (struct cost){strchr("|^$", *at) ? 1 : 0, 0});
            at = *at == '[' ? skip_brackets(at) : at;
        }
        struct cost cost = total_of(group);
        if (cost.operators > MAX_OPERATORS)
            return pdist_fail(failure, PDIST_OVER_LIMIT,
                              "--%s has more than %d operators once its repeats are written out; "
                              "shorten it, or use * for a long {m,n}",
                              option, MAX_OPERATORS);
        if (cost.back_references > MAX_BACK_REFERENCES)
            return pdist_fail(failure, PDIST_OVER_LIMIT,
                              "--%s can match back-references more than %d times; repeat the "
                              "group's own pattern instead",
                              option, MAX_BACK_REFERENCES);
    }
    return PDIST_OK;
}
