/* The pdist command: read, analyse, render, write. Nothing reaches the output until all of it is
 * known, so a failure leaves one message and no report. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "help.h"
#include "options.h"
#include "output.h"
#include "progress.h"

static pdist_status read_input(pdist_context *context, pdist_data *data, const char *path)
{
    if (strcmp(path, "-") == 0)
        return pdist_read_fd(context, data, STDIN_FILENO, "stdin");
    return pdist_read_file(context, data, path);
}

static pdist_status analyse(const struct request *request, pdist_context *context,
                            pdist_result **result)
{
    pdist_data *data = pdist_data_new();
    if (!data)
        return PDIST_NO_MEMORY;
    pdist_status status = request->file_count == 0 ? read_input(context, data, "-") : PDIST_OK;
    for (int i = 0; i < request->file_count && status == PDIST_OK; i++)
        status = read_input(context, data, request->files[i]);
    if (status == PDIST_OK)
        status = request->command->analyse(context, data, result);
    pdist_data_free(data);
    return status;
}

static bool wants_color(const struct request *request)
{
    if (request->color != COLOR_AUTO)
        return request->color == COLOR_ALWAYS;
    const char *no_color = getenv("NO_COLOR");
    return !request->output && is_capable_terminal(STDOUT_FILENO) && !(no_color && *no_color);
}

static pdist_status make_report(const struct request *request, pdist_context *context, char **text)
{
    pdist_result *result = NULL;
    pdist_status status = analyse(request, context, &result);
    if (status == PDIST_OK)
        status = pdist_set_option(context, "color", wants_color(request) ? "true" : "false");
    if (status == PDIST_OK)
        status = pdist_render(context, result, request->format, text);
    pdist_result_free(result);
    return status;
}

/* Catches two slips before any work is done. */
static enum exit_code check_files(const struct request *request)
{
    const char *command = request->command->name;
    if (request->file_count == 0 && isatty(STDIN_FILENO))
        return complain("no input: name a file, pipe samples in, or type them after 'pdist %s -'",
                        command);
    for (int i = 0; request->output && i < request->file_count; i++)
        if (is_same_file(request->output, request->files[i]))
            return complain("%s is also an input; give the report another name", request->output);
    return EXIT_REPORTED;
}

static enum exit_code report(const struct request *request, pdist_context *context)
{
    struct progress progress = {0};
    if (!request->quiet)
        start_progress(&progress, context);
    char *text = NULL;
    pdist_status status = make_report(request, context, &text);
    erase_progress(&progress);
    if (status != PDIST_OK) {
        const char *message = pdist_error_message(context);
        return complain("%s", *message ? message : pdist_status_text(status));
    }
    enum exit_code outcome = write_output(request->output, text);
    pdist_text_free(text);
    return outcome;
}

/* argv[0] is the command's name. */
static enum exit_code run_command(int argc, char **argv, bool help)
{
    struct request request = {.command = find_command(argv[0]), .help = help};
    if (!request.command)
        return EXIT_TROUBLE;
    pdist_context *context = pdist_context_new();
    if (!context)
        return complain("%s", pdist_status_text(PDIST_NO_MEMORY));

    enum exit_code outcome = parse_options(argc, argv, &request, context);
    if (outcome == EXIT_REPORTED && request.help) {
        print_command_help(request.command);
        outcome = flush_stdout();
    } else if (outcome == EXIT_REPORTED) {
        outcome = check_files(&request);
        if (outcome == EXIT_REPORTED)
            outcome = report(&request, context);
    }
    pdist_context_free(context);
    return outcome;
}

static enum exit_code run(int argc, char **argv)
{
    if (argc < 2)
        return complain("no command: try 'pdist fit FILE', or see 'pdist --help'");
    const char *word = argv[1];
    bool help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
    if (help && argc > 2)
        return run_command(argc - 2, argv + 2, true);
    if (help)
        print_overview();
    else if (strcmp(word, "--version") == 0)
        printf("pdist %s\n", pdist_version());
    else
        return run_command(argc - 1, argv + 1, false);
    return flush_stdout();
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file past its size limit then fails a write, and the exit code stands. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return (int)run(argc, argv);
}
