/* From a request to its result: reading the files, and calling the command's analysis. */
#ifndef PDIST_CLI_ANSWERS_H
#define PDIST_CLI_ANSWERS_H

#include "options.h"

/* For a command that reads all its files into one set of data. */
pdist_status answer_from_files(const struct request *request, pdist_context *context,
                               pdist_result **result);
pdist_status answer_check(const struct request *request, pdist_context *context,
                          pdist_result **result);
pdist_status answer_compare(const struct request *request, pdist_context *context,
                            pdist_result **result);

#endif
