/* The options, in one table that drives the parser, the help, the man pages and completion. */
#ifndef PDIST_CLI_OPTIONS_H
#define PDIST_CLI_OPTIONS_H

#include <stdbool.h>

#include "commands.h"
#include "message.h"

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

struct answer;
struct request;

/* Adds the files to `data`; with none, standard input. */
typedef pdist_status file_reader(const struct request *request, pdist_context *context,
                                 const char *const *paths, int count, pdist_data *data,
                                 struct answer *answer);

/* What the command line asks for, apart from the options that the library takes. */
struct request {
    const struct command *command;
    file_reader *read_files;
    const char **files; /* with room for every argument */
    int file_count;
    int old_count;        /* of the files before --vs, or all that --pool joins; else 0 */
    const char **history; /* the paths of --history, with room for every argument */
    int history_count;
    const char *control, *log, *write_refs, *save;
    const char *output; /* NULL for standard output */
    const char *format;
    enum color_choice color;
    bool pool;       /* compare was given --pool */
    bool names_time; /* --time was given */
    bool quiet, help;
};

enum option_group {
    GROUP_INPUT,
    GROUP_MEASURING,
    GROUP_ANALYSIS,
    GROUP_GATE,
    GROUP_OUTPUT,
    OPTION_GROUPS
};

struct option_row {
    const char *name;
    const char *argument; /* as the help shows it; NULL for a switch */
    const char *help;
    enum option_group group;
    unsigned commands;   /* the bits of those that take it */
    unsigned ignored_by; /* those of them in which it changes nothing, and which do not list it */
    char letter;         /* its short form, or 0 */
    /* An option with neither of the next two goes to pdist_set_option. */
    size_t path_at; /* where the request keeps the file that it names */
    enum exit_code (*take)(struct request *request, const char *value);
    const char *choices; /* values for the shell to offer, with spaces between; or NULL */
};

enum { MOST_OPTION_ROWS = 128 };

/* Ends with a row that has no name. */
extern const struct option_row option_table[];

/* Whether the command's help, man page and completion have this option. */
bool is_listed(const struct option_row *row, const struct command *command);

/* Sets the format by the output's extension, or to text where there is none. */
enum exit_code infer_format(struct request *request);

/* Completes a request that has only its command, whose name is argv[0], and its room for files, and
 * sets the context's options. Complains of the first bad one. */
enum exit_code parse_options(int argc, char **argv, struct request *request,
                             pdist_context *context);

#endif
