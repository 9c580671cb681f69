#include "log.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lock.h"
#include "output.h"
#include "signals.h"

enum { NOT_A_LOG = -1 };

/* Returns 0, an errno value or NOT_A_LOG. A job that died may have left half a header or half a
 * row: the header is completed, and the row is ended so that it takes no other with it. */
static int append_locked(int fd, const char *text)
{
    struct stat file;
    enum { MOST_COMPARED = 512 }; /* bytes; several times the header's length */
    char start[MOST_COMPARED], last = '\n';
    size_t header_length = strcspn(text, "\n");
    ssize_t got =
        fstat(fd, &file) == 0
            ? pread(fd, start, header_length < sizeof start ? header_length : sizeof start, 0)
            : -1;
    if (got < 0)
        return errno;
    if (memcmp(start, text, (size_t)got) != 0)
        return NOT_A_LOG;
    bool has_header = (size_t)file.st_size > header_length;
    if (has_header && pread(fd, &last, 1, file.st_size - 1) < 0)
        return errno;
    text += has_header ? header_length + (last == '\n') : (size_t)got;
    int error = write_all(fd, text, strlen(text));
    if (error && ftruncate(fd, file.st_size) != 0)
        return errno;
    return error;
}

enum exit_code append_to_log(const char *path, const char *text)
{
    /* A signal leaves neither an empty log nor half a row, but may end the wait for another job. */
    defer_stop_signals();
    int fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    int error = fd < 0 ? errno : lock_whole_file(fd, false);
    if (error == EAGAIN) {
        allow_stop_signals();
        error = lock_whole_file(fd, true);
        defer_stop_signals();
    }
    if (!error)
        error = append_locked(fd, text);
    if (fd >= 0 && close(fd) != 0 && !error)
        error = errno;
    allow_stop_signals();
    if (error == NOT_A_LOG)
        return complain("%s is not a pdist perflog; give --log another name", path);
    return error ? complain("cannot append to %s: %s", path, strerror(error)) : EXIT_REPORTED;
}
