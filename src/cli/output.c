#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The functions here that return an int return 0 or an errno value. */

int write_all(int fd, const char *text, size_t size)
{
    for (size_t left = size; left > 0;) {
        ssize_t written = write(fd, text, left);
        if (written < 0)
            return errno;
        text += written;
        left -= (size_t)written;
    }
    return 0;
}

static int write_and_close(int fd, const char *text, size_t size)
{
    int error = write_all(fd, text, size);
    return close(fd) != 0 && !error ? errno : error;
}

/* Writes beside `path` and then renames, so that nobody ever sees half a file. */
static int replace_file(const char *path, mode_t mode, const char *text, size_t size)
{
    char temporary[PATH_MAX + sizeof ".pdist-XXXXXX"];
    snprintf(temporary, sizeof temporary, "%.*s.pdist-XXXXXX", (int)(basename(path) - path), path);
    int fd = mkstemp(temporary);
    if (fd < 0)
        return errno;
    (void)fchmod(fd, mode); /* some file systems have no modes */
    int error = write_and_close(fd, text, size);
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

static mode_t mode_of_new_files(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

bool is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int write_file(const char *path, const char *text, size_t size)
{
    /* The shell may have opened these to append. */
    if (is_same_file(path, "/dev/stdout"))
        return write_all(STDOUT_FILENO, text, size);
    if (is_same_file(path, "/dev/stderr"))
        return write_all(STDERR_FILENO, text, size);

    struct stat file;
    if (stat(path, &file) != 0)
        return errno == ENOENT ? replace_file(path, mode_of_new_files(), text, size) : errno;
    if (!S_ISREG(file.st_mode)) {
        int fd = open(path, O_WRONLY | O_NOCTTY);
        return fd < 0 ? errno : write_and_close(fd, text, size);
    }
    char target[PATH_MAX];
    if (access(path, W_OK) != 0 || !realpath(path, target))
        return errno;
    return replace_file(target, file.st_mode & 0777, text, size);
}

static enum exit_code outcome_of(const char *path, int error)
{
    if (!error || error == EPIPE)
        return EXIT_REPORTED;
    return complain("cannot write %s: %s", path ? path : "to standard output", strerror(error));
}

enum exit_code write_bytes(const char *path, const char *text, size_t size)
{
    return outcome_of(path,
                      path ? write_file(path, text, size) : write_all(STDOUT_FILENO, text, size));
}

enum exit_code write_output(const char *path, const char *text)
{
    return write_bytes(path, text, strlen(text));
}

enum exit_code check_writable(const char *path)
{
    char folder[PATH_MAX + 2];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(path) - path), path);
    bool writable = access(path, W_OK) == 0 || (errno == ENOENT && access(folder, W_OK) == 0);
    return outcome_of(path, writable ? 0 : errno);
}

enum exit_code flush_stdout(void)
{
    return outcome_of(NULL, fflush(stdout) == 0 && !ferror(stdout) ? 0 : errno);
}
