/* The fixed words that stand as values in a result: analyses write them, and reports compare them.
 * The codes of notes are in base/notes.h. */
#ifndef PDIST_RESULT_WORDS_H
#define PDIST_RESULT_WORDS_H

/* The command that made the result. */
#define WORD_SUMMARY "summary"
#define WORD_FIT "fit"
#define WORD_COMPARE "compare"
#define WORD_CHECK "check"
#define WORD_RUN "run"
#define WORD_SCALE "scale"
#define WORD_CAPACITY "capacity"
#define WORD_TREND "trend"
#define WORD_TAIL "tail"
#define WORD_EXPLAIN "explain"

/* The kind of a phase. */
#define WORD_WARMUP "warmup"
#define WORD_STEADY "steady"
#define WORD_DRIFT "drift"

/* The kind of a finding, if it is not WORD_WARMUP or WORD_DRIFT. */
#define WORD_STEP "step"
#define WORD_STALLS "stalls"
#define WORD_CYCLE "cycle"
#define WORD_LOAD "load"
#define WORD_FACTOR "factor"

/* The unit of a period. */
#define WORD_S "s"
#define WORD_SAMPLES "samples"

/* The verdict on a comparison, or on a change in a history. */
#define WORD_WORSE "worse"
#define WORD_BETTER "better"
#define WORD_SAME "same"
#define WORD_INCONCLUSIVE "inconclusive"

/* The side of a series that has no partner. */
#define WORD_OLD "old"
#define WORD_NEW "new"

/* The verdict on a model. */
#define WORD_CONSISTENT "consistent"
#define WORD_CLOSE "close"
#define WORD_REJECTED "rejected"
#define WORD_UNTESTABLE "untestable"

/* The name of the model that has components. */
#define WORD_MIXTURE "mixture"

/* How the p-value of a model was found. */
#define WORD_BOOTSTRAP "bootstrap"
#define WORD_EXTRAPOLATION "extrapolation"
#define WORD_TABLE "table"
#define WORD_BOUND "bound"
#define WORD_NONE "none"

/* What a check of the noise's shape has in place of a statistic. */
#define WORD_SHAPE "shape"

/* The status of a checked figure. */
#define WORD_RECORDED "recorded"
#define WORD_PASS "pass"
#define WORD_MISS "miss"
#define WORD_INVALID "invalid"

/* The state of a system under a rate of arrivals. */
#define WORD_STATIONARY "stationary"
#define WORD_COLLAPSE "collapse"
#define WORD_EXTRAPOLATED "extrapolated"

/* What a peak of throughput rests on, if it is not extrapolated. */
#define WORD_MEASURED "measured"
#define WORD_FITTED "fitted"

/* How a throughput was found. */
#define WORD_GIVEN "given"
#define WORD_COUNTED "counted"
#define WORD_NO_PAUSES "no_pauses"
#define WORD_FIXED_WORK "fixed_work"

/* What a percentile of a tail rests on; or else it is WORD_EXTRAPOLATED. */
#define WORD_OBSERVED "observed"
#define WORD_DECLINED "declined"

/* Why measuring ended. */
#define WORD_PRECISE "precise"
#define WORD_MAX_TIME "max_time"
#define WORD_MAX_SAMPLES "max_samples"
#define WORD_INTERRUPTED "interrupted"
#define WORD_FAILED "failed"

/* The statistic of a curve that is fitted to every sample. */
#define WORD_ALL "all"

#endif
