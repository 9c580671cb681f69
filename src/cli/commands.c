#include "commands.h"

#include <string.h>
#include <unistd.h>

#include "answers.h"
#include "message.h"
#include "suggest.h"

const struct command command_table[] = {
    {
        .name = "summary",
        .bit = SUMMARY,
        .answer = answer_from_files,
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
        .answer = answer_from_files,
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
    {
        .name = "tail",
        .bit = TAIL,
        .answer = answer_from_files,
        .analyse = pdist_tail,
        .preset = {"time", "auto"},
        .question = "How slow are the slowest, and how sure is that?",
        .operands = "[FILE...]",
        .description =
            "Gives the percentiles from p50 to p99.999, each with an interval that allows for\n"
            "bursts. Beyond the samples it extrapolates if the tail is stable, and otherwise\n"
            "says how long to measure.\n",
        .examples = "  pdist tail requests.jtl\n"
                    "  pdist tail samples.csv.gz --horizon 1e6\n"
                    "  pdist tail closed-loop.jtl --interval 10ms --horizon 1d\n",
    },
    {
        .name = "explain",
        .bit = EXPLAIN,
        .answer = answer_from_files,
        .analyse = pdist_explain,
        .preset = {"fields", "true"},
        .question = "Why is it slow: when, and for which samples?",
        .operands = "[FILE...]",
        .description =
            "Finds stalls and their rhythm, warm-up, steps and drifts, and the fields that\n"
            "mark the slow samples. It says what was seen, and offers causes as possible.\n",
        .examples = "  pdist explain requests.jtl\n"
                    "  pdist explain requests.csv --column latency --time started\n"
                    "  pdist explain k6.json.gz -o why.html\n",
    },
    {
        .name = "compare",
        .bit = COMPARE,
        .answer = answer_compare,
        .question = "Is the new one worse than the old one?",
        .operands = "OLD NEW | OLD... --vs NEW... | [FILE]",
        .description =
            "Gives each benchmark's ratio of new to old, its interval and a verdict, and says\n"
            "what moved. Several files on a side are runs. With one run a side, give earlier\n"
            "builds as --history. With one file, each series is compared with the first.\n",
        .examples = "  pdist compare old.txt new.txt\n"
                    "  pdist compare old-*.csv --vs new-*.csv --gate --threshold 0.05\n"
                    "  pdist compare main.txt branch.txt --history builds/ --gate -o comment.md\n"
                    "  pdist compare interleaved.csv --paired --stat p95\n",
    },
    {
        .name = "check",
        .bit = CHECK,
        .answer = answer_check,
        .analyse = pdist_check,
        .question = "Does it meet its reference, and has its noise the expected shape?",
        .operands = "[FILE...]",
        .description =
            "Holds figures to references, and noise to a shape. Exits with 1 on a miss, and\n"
            "with 3 if there is nothing valid to judge. With neither, it records the median.\n",
        .examples = "  pdist check times.csv --ref 'p50=20,None,0.1,ms' --ref 'p99<=50ms'\n"
                    "  pdist check times.csv --refs refs.json --system ci:large --log perf.csv\n"
                    "  pdist check times.csv --shape exgauss\n",
    },
    {
        .name = "run",
        .bit = RUN,
        .answer = answer_run,
        .question = "Measure these commands until the answer is precise enough.",
        .operands = "'COMMAND'...",
        .description =
            "Times the commands in random order, round after round, and compares each with\n"
            "the first, pair by pair. A command that fails makes the result invalid. Ctrl-C\n"
            "reports on what has been measured.\n",
        .examples =
            "  pdist run './old input' './new input' --gate\n"
            "  pdist run --prepare 'make clean' 'make -j{n}' --scan n=1,2,4 --save scan.csv\n"
            "  pdist run --shell 'sort words | uniq' --precision 0.005 --max-time 60\n",
    },
    {
        .name = "scale",
        .bit = SCALE,
        .answer = answer_from_files,
        .analyse = pdist_scale,
        .preset = {"pool", "true"},
        .question = "How does time grow with the size of the job?",
        .operands = "[FILE...] --param NAME",
        .description =
            "Takes the minimum at each size, fits overhead plus cost per item, chooses the\n"
            "growth class, and finds the sizes at which the regime changes. A second --param\n"
            "fits both parameters and their product.\n",
        .examples = "  pdist scale sizes.csv --param n --predict 1e6\n"
                    "  pdist scale benchmarks.json --param arg --column real_time\n"
                    "  pdist scale grid.csv --param rows --param cols --predict 500,80\n",
    },
    {
        .name = "capacity",
        .bit = CAPACITY,
        .answer = answer_capacity,
        .analyse = pdist_capacity,
        .preset = {"pool", "true"},
        .question = "How does throughput grow with load, and when does it collapse?",
        .operands = "[FILE...] --param NAME",
        .description =
            "Fits Amdahl's law and the Universal Scalability Law to throughput by load, or to\n"
            "a log's requests by load. With --arrival, says whether it would keep up.\n",
        .examples = "  pdist capacity ramp.jtl --param allThreads\n"
                    "  pdist capacity loads.csv --param users --arrival 1200 --burst 400\n"
                    "  pdist capacity scan.json --param threads --fixed-work\n",
    },
    {
        .name = "trend",
        .bit = TREND,
        .answer = answer_from_files,
        .analyse = pdist_trend,
        .preset = {"time", "auto"},
        .question = "When did this benchmark's history change?",
        .operands = "[FILE...]",
        .description =
            "Finds the steps and drifts of the level, and is not fooled by spikes. One file\n"
            "has a build for each row, time or --run; of several files, each is a build.\n",
        .examples = "  pdist trend perf.csv --gate\n"
                    "  pdist trend nightly.csv --time date --run commit\n"
                    "  pdist trend builds/*.json\n",
    },
    {
        .name = "sketch",
        .bit = SKETCH,
        .answer = answer_sketch,
        .preset = {"pool", "true"},
        .question = "Reduce these samples to a small file that merges with others.",
        .operands = "[FILE...] -o OUT.pdsk",
        .description =
            "Reads any number of samples in bounded memory, and keeps exact totals and nearly\n"
            "exact quantiles. Other commands read the file; sketching sketches merges them.\n",
        .examples = "  pdist sketch node-7.csv.gz -o node-7.pdsk\n"
                    "  pdist sketch node-*.pdsk -o all.pdsk && pdist fit all.pdsk\n",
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
