#include "commands.h"

#include <string.h>
#include <unistd.h>

#include "message.h"
#include "suggest.h"

const struct command command_table[] = {
    {
        .name = "summary",
        .bit = SUMMARY,
        .analyse = pdist_describe,
        .question = "What are the numbers?",
        .operands = "[FILE...]",
        .description =
            "Reports the minimum, exact quantiles, mean and variance of each series, and\n"
            "whether two numbers, a floor and a scale, are enough to stand for it.\n",
        .examples = "  pdist summary samples.csv.gz\n"
                    "  pdist summary requests.csv --column latency --by endpoint\n"
                    "  ./benchmark | pdist summary --unit ns --quantiles 99,99.9\n",
    },
    {
        .name = "fit",
        .bit = FIT,
        .analyse = pdist_fit,
        .question = "What shape is the noise, and which two numbers describe it?",
        .operands = "[FILE...]",
        .description =
            "Summarises each series, fits models to its noise and tests them. Says how sure\n"
            "the numbers are, and points out modes, outliers, warm-up and drift.\n",
        .examples = "  pdist fit samples.csv.gz\n"
                    "  pdist fit samples.csv.gz --skip auto --details\n"
                    "  pdist fit times.txt --unit ms --models exponential,exgauss -o fit.json\n",
    },
    {0},
};

const struct command *find_command(const char *name)
{
    struct suggestion meant = {.typed = name};
    for (const struct command *command = command_table; command->name; command++) {
        if (strcmp(command->name, name) == 0)
            return command;
        consider_word(&meant, command->name);
    }
    if (name[0] == '-')
        complain("a command comes before '%s'; see 'pdist --help'", name);
    else if (access(name, F_OK) == 0)
        complain("a command comes before the file; try 'pdist fit %s'", name);
    else if (meant.word)
        complain("there is no command '%s'; did you mean '%s'?", name, meant.word);
    else
        complain("there is no command '%s'; see 'pdist --help'", name);
    return NULL;
}
