/* The longest line of a log, for the reader of lines and for --sanity alike. */
#ifndef PDIST_INPUT_LINE_LIMIT_H
#define PDIST_INPUT_LINE_LIMIT_H

/* A choice: room for a response body within a JSON line. */
enum { MAX_LINE_BYTES = 16 << 20 };

#endif
