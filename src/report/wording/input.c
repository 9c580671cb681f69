/* What the readers find. Sketch files store these kinds and their values, so a kind keeps its name,
 * and a wording may need only values that its kind has always had. */
#include "report/wording/wording.h"

#define UNRECORDED "{some_are_recorded?Not all failures are recorded|Failures are not recorded}: "
#define READ_AGAIN "If the test was still running, read the file again when it ends."
#define WITHOUT_SAMPLES                                                                            \
    "Left out {count} benchmark{count:s} without raw samples, starting with '{first:cut:60}'."
#define PLACE "{record?record {record:digits}|line {line:digits}}"

const struct wording pdist_input_wording[] = {
    /* ---- Any input ---- */
    {"input_is_empty", .seen = "{error:error}."},
    {"sanity_not_matched",
     .seen = "No line of {file} matches {--sanity '{pattern}'}, so its figures do not count.",
     .advice = "See why the job failed."},
    {"cells_left_out", .seen = "Left out {count} empty or NA cell{count:s}.",
     .more = "If such cells stand for timeouts, the figures are too good."},
    {"failures_left_out",
     .seen = "Left out {count} failed sample{count:s}, whose times would distort the figures.",
     .advice = "{--keep-failed} counts those that have a value."},
    {"failures_among_samples", .seen = "{count} of the samples failed.",
     .more = "The input does not say which, so their times are in the figures."},
    {"bad_rows_left_out", .seen = "{--skip-bad} left out {count} row{count:s}.",
     .more = "The first: {first_error:error}."},
    {"last_line_cut_off",
     .seen = "Left out line {line:digits} of {file}, which was cut off while it was written.",
     .advice = READ_AGAIN},
    {"input_interrupted",
     .seen =
         "Reading {file} was interrupted, so this covers only the whole lines that had arrived."},
    {"parameter_not_found",
     .seen = "No series of {file} has a parameter '{parameter:cut:60}', so {--param} did nothing "
             "there.",
     .advice = "Check the spelling."},
    /* A note from a sketch file of version 1 or 2, which stored only its words. */
    {"stored_words", .seen = "{text}"},

    /* ---- What a metric means ---- */
    {"metric_follows_speed",
     .seen = "{metric} rises when the code gets faster, so no gate judges it.",
     .more = "The figures for each operation, such as gc.alloc.rate.norm, are judged."},
    {"direction_is_assumed",
     .seen = "It is assumed that {higher_is_better?higher|lower} is better for {subject}; if not, "
             "every verdict on it is reversed.",
     .advice = "Give {--higher-is-better} or {--lower-is-better}."},

    /* ---- Tables and records ---- */
    {"last_value_is_sum",
     .seen = "The last value of {file}, {value:exact}, is the sum of the others.",
     .more = "It counts as a sample: remove its row if it is a total."},
    {"outcome_not_understood",
     .seen = "The column '{column}' of {file} may mark failures, but {count} of its cells, such as "
             "'{cell}', could mean either, and counted as successes.",
     .advice = "Say which rows failed with {--failed}."},
    {"outcome_array_not_read",
     .seen = "The array '{key:cut:60}' of {file} may mark failures, but was not read, so every "
             "sample counted as a success.",
     .advice = "Give a record for each sample, as jq's transpose can."},
    {"uncompared_rows_left_out",
     .seen = "Left out {count} row{count:s} of {file} in which {--where} found no number or time "
             "to compare."},
    {"other_sides_left_out",
     .seen = "Compared '{old:cut:60}' with '{new:cut:60}', and left out the rows with any other "
             "value of '{column:cut:60}'."},
    {"other_lines_left_out",
     .seen = "Left out {count} line{count:s} of {file} with no request, from line {line:digits}."},
    {"access_time_taken_for_microseconds",
     .seen = "The number that ends each line of {file} was taken for Apache's %D, in microseconds.",
     .advice = "If it is another time, give its unit with {--unit}."},
    {"ping_losses_not_placed",
     .seen = "At least {count} packet{count:s} of {file} had no reply, and none is counted as a "
             "failure here.",
     .more = "A lost packet has no line to choose or group it by."},
    {"comment_rows_left_out",
     .seen = "Left out {count} row{count:s} starting with '#', from line {line:digits} of {file}.",
     .advice = "Quote the first cell of any that is not a comment."},
    {"counts_never_fall", .seen = "The counts of {file} never fall as the values rise.",
     .more = "They were added up{?: if they are running totals, add {--buckets cumulative}}."},
    {"title_lines_left_out",
     .seen = "Left out {count} line{count:s} of text above the first record of {file}."},
    {"other_arrays_left_out",
     .seen = "Read the samples in '{key:cut:60}', and left out the other arrays of {file}."},
    {"other_records_left_out",
     .seen = "Left out {count} record{count:s} of another kind, without '{key:cut:60}', from " PLACE
             " of {file}."},
    {"events_unpaired",
     .seen = "Left out {count} event{count:s} of {file} whose begin or end is not in the trace."},
    {"otlp_requests_left_out",
     .seen = "Left out {count} record{count:s} of {file} without metrics.",
     .advice = "To read its spans, pipe it through grep resourceSpans."},
    {"late_key_unused",
     .seen = "The key '{key}' first appears in " PLACE " of {file}, and was not used, since the "
             "keys are chosen from the first {surveyed} records.",
     .advice = "If it matters, name it with {--column} or {--by}."},

    /* ---- Formats that do not show every failure ---- */
    {"ab_lacks_status",
     .seen = UNRECORDED "ab's file has no status, so an error counts as a sample.",
     .advice = "See the failed requests and non-2xx responses in ab's own report."},
    {"fio_lacks_status", .seen = UNRECORDED "fio's log has no status of an I/O.",
     .advice = "See the errors in fio's own report."},
    {"hey_omits_failures",
     .seen = UNRECORDED "hey writes no row for a request that timed out or lost its connection.",
     .advice = "Compare the count of samples with its -n."},
    {"hey_workers_idle",
     .seen = "{file} has up to {workers} request{workers:s} under way at once, yet none for "
             "{idle_share:share} of the workers' time.",
     .more = "Unless -q paced them, omitted requests may fill those gaps."},
    {"histogram_lacks_failures", .seen = UNRECORDED "a histogram holds only times.",
     .advice = "See the errors in the tool's own report."},
    {"hyperfine_lacks_exit_codes",
     .seen = UNRECORDED "the file has no exit codes, so under --ignore-failure a run that failed "
                        "counts as a sample.",
     .advice = "A newer hyperfine writes them."},
    {"jmeter_lacks_success", .seen = UNRECORDED "this log does not say which samples succeeded.",
     .advice = "Run JMeter with -Jjmeter.save.saveservice.successful=true."},
    {"k6_lacks_expected_response",
     .seen = UNRECORDED "this log lacks the tag expected_response, so a status such as 500 may "
                        "count as a sample.",
     .advice = "Add the tag to k6's --system-tags."},

    /* ---- Load generators ---- */
    {"jmeter_xml_cut_off",
     .seen = "{file} breaks off at line {line:digits}, and was read up to there.",
     .advice = READ_AGAIN},
    {"k6_dropped_iterations",
     .seen = "k6 dropped {may_be_more?at least }{count:whole} iteration{count:s} in {file}, so the "
             "load was lighter than was asked for and the figures may be too good.",
     .more = "It may have run out of VUs or of time: raise maxVUs or maxDuration."},
    {"k6_unit_unknown",
     .seen = "This log does not say whether {metric:cut:60} is in the unit of its name or, as a "
             "Trend of times is, in ms.",
     .advice = "Give {--unit}, or use k6's --out json=FILE."},
    {"k6_metrics_left_out",
     .seen = "Left out {metrics}{has_more? and more}: neither name nor log says that these metrics "
             "are times.",
     .advice = "Read one with {--column}, or use k6's --out json=FILE."},

    /* ---- Benchmark harnesses ---- */
    {"benchmarks_lack_samples", .seen = WITHOUT_SAMPLES,
     .advice = "To get those, "
               "{tool=asv?run asv run --record-samples}"
               "{tool=OpenTelemetry?export the histogram with its buckets}"
               "{tool=BenchmarkDotNet?run with --exporters fulljson}"
               "{tool=criterion?give target/criterion/NAME/new/sample.json}"
               "{tool=fio?run fio 3 with --output-format=json+, or with --write_lat_log=NAME and "
               "read a log with {--from fio}}"
               "{tool=Google Benchmark?run with --benchmark_repetitions=20 "
               "--benchmark_report_aggregates_only=false}"
               "{tool=hyperfine?run hyperfine --export-json FILE}"
               "{tool=JMH?run with -rf json, and without -Djmh.json.rawData=false}"
               "{tool=pytest-benchmark?run pytest with --benchmark-json FILE, or add "
               "--benchmark-save-data}."},
    {"gbench_csv_lacks_samples", .seen = WITHOUT_SAMPLES,
     .advice = "To get those, run with --benchmark_report_aggregates_only=false."},
    {"benchmarkdotnet_overhead",
     .seen = "The samples include BenchmarkDotNet's overhead, {overhead:value} an operation "
             "{is_median_of_file?at the median of the file|on average}.",
     .more = "Its own report subtracts that, so its times are lower and its ratios further from "
             "1."},
    {"cargo_estimates",
     .seen = "A sample is the one estimate that cargo bench prints for a whole run.",
     .advice = "Give several runs, or criterion's target/criterion/NAME/new/sample.json."},
    {"saved_warmup_left_out",
     .seen = "Left out of {file}, as they were when measured: {count} row{count:s} of "
             "warm-up{has_unfinished_round?, and an unfinished round}."},

    /* ---- Histograms and tracers ---- */
    {"counts_are_running_totals",
     .seen = "The counts are running totals since the process started, so old samples dilute "
             "recent ones.",
     .advice = "To judge one test, restart the process before it."},
    {"running_totals_added",
     .seen = "The running totals of several scrapes were added up, which counts samples twice if "
             "two are of one process.",
     .advice = "Join such scrapes into one file, oldest first."},
    {"gauge_scrapes_added",
     .seen = "The {scrapes} scrapes of this gauge histogram are added up, so what was there at "
             "several of them counts several times."},
    {"scrapes_of_one_process",
     .seen = "The {scrapes} scrapes are taken to be of one process, so each adds only its "
             "increase.",
     .more = "Where counts fell, as after a restart, all were added: {restarts} time{restarts:s}."},
    {"wrk2_timeouts",
     .seen = "wrk2 counted {count} timeout{count:s}, which are connections found waiting or idle, "
             "not failed requests.",
     .more = "A late response is among the samples, but one that never came is not."},
    {"sum_outside_buckets",
     .seen = "Left out the histogram's sum, {sum:exact}, which its buckets rule out.",
     .more =
         "The mean is taken from the buckets. The two may have been recorded in different units."},
    {"reframe_expected_miss", .seen = "ReFrame expected a job to miss the reference of {metric}, "
                                      "so that job is not held to it."},
    {"native_histograms_left_out", .seen = "Left out {count} native histogram{count:s}.",
     .advice = "To read such a one, give it classic buckets too."},
    {"empty_histograms_left_out",
     .seen = "Left out {count} histogram{count:s} without any sample."},
    {"bpftrace_prints_added",
     .seen = "This was printed {prints} times, and counts in its map fell, as they do after "
             "clear().",
     .more = "The prints are added up."},
    {"bpftrace_last_print_read",
     .seen = "This was printed {prints} times, and no count in its map fell, so only the last "
             "print is read.",
     .advice = "If the script clears the map, give each print as a file, with {--pool}."},
    {"jhiccup_unit_assumed", .seen = "The log names no unit.",
     .more = "It is taken to be in ns, as jHiccup records{?; if it is not, give {--unit}}."},
    {"cyclictest_unit_assumed",
     .seen = "cyclictest prints no unit, so this is taken to be in us, its default.",
     .advice = "If it ran with --nsecs, give {--unit ns}."},
    {"cyclictest_skips_cycles", .seen = "Some cycles have no line.",
     .more = "If cyclictest ran with -o, each line is the slowest of several cycles, and all "
             "figures but the maximum are too high."},
    {0},
};
