/* The commands. A new one is a bit here and a row in commands.c. */
#ifndef PDIST_CLI_COMMANDS_H
#define PDIST_CLI_COMMANDS_H

#include <pdist.h>

/* One bit each, so that an option can name the commands that take it. */
enum command_bit {
    SUMMARY = 1 << 0,
    FIT = 1 << 1,
    COMPARE = 1 << 2,
    CHECK = 1 << 3,
    RUN = 1 << 4,
    SCALE = 1 << 5,
    CAPACITY = 1 << 6,
    TREND = 1 << 7,
    SKETCH = 1 << 8,
    TAIL = 1 << 9,
    EXPLAIN = 1 << 10
};

/* Those that give verdicts. */
enum { GATES = COMPARE | CHECK | RUN | TREND };

struct answer;
struct request;

struct command {
    const char *name;
    enum command_bit bit;
    pdist_status (*answer)(const struct request *request, pdist_context *context,
                           struct answer *answer);
    /* What answer_from_files calls. */
    pdist_status (*analyse)(pdist_context *context, const pdist_data *data, pdist_result **result);
    const char *preset[2]; /* an option and its value, which the user's own overrides */
    const char *question;  /* its line in the list of commands */
    const char *operands, *description, *examples; /* for its own help */
};

/* Ends with a row that has no name. */
extern const struct command command_table[];

/* NULL, after a message, if there is no such command. */
const struct command *find_command(const char *name);

#endif
