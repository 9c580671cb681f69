/* Times small real workloads, and prints CSV. README.md says how the files here were made.
 *
 *     measure COUNT WORKLOAD...
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WARMUP_ROUNDS = 200, KEYS = 2000, MAPPED_BYTES = 1 << 20, PAGE_BYTES = 4096 };

static int compare_keys(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Draws fresh keys and sorts them. */
static bool sort_keys(void)
{
    static uint64_t state = 1;
    uint32_t keys[KEYS];
    for (size_t i = 0; i < KEYS; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        keys[i] = (uint32_t)(state >> 32);
    }
    qsort(keys, KEYS, sizeof *keys, compare_keys);
    return keys[0] <= keys[KEYS - 1];
}

/* Maps memory, writes to each page and unmaps it. */
static bool fault_pages(void)
{
    char *pages =
        mmap(NULL, MAPPED_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    for (size_t at = 0; at < MAPPED_BYTES; at += PAGE_BYTES)
        pages[at] = 1;
    return munmap(pages, MAPPED_BYTES) == 0;
}

/* Starts a process that exits at once, and waits for it. */
static bool fork_child(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    return child > 0 && waitpid(child, NULL, 0) == child;
}

static bool sleep_briefly(void)
{
    return nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL) == 0;
}

static const struct workload {
    const char *name;
    bool (*run)(void);
} workloads[] = {
    {"sort", sort_keys},      {"fault", fault_pages}, {"fork", fork_child},
    {"sleep", sleep_briefly}, {NULL, NULL},
};

static int64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Runs the workload once, and returns the microseconds that it took. */
static double time_once(const char *name)
{
    const struct workload *workload = workloads;
    while (workload->name && strcmp(workload->name, name) != 0)
        workload++;
    int64_t start = nanoseconds_now();
    if (!workload->name || !workload->run()) {
        fprintf(stderr, "measure: cannot run '%s'\n", name);
        exit(EXIT_FAILURE);
    }
    return (double)(nanoseconds_now() - start) / 1000;
}

int main(int argc, char **argv)
{
    long count = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    if (count <= 0) {
        fputs("usage: measure COUNT sort|fault|fork|sleep...\n", stderr);
        return EXIT_FAILURE;
    }
    bool named = argc > 3;
    puts(named ? "name,time_us" : "time_us");
    /* The workloads take turns, so that a slow spell of the machine falls on all alike. */
    for (long round = -WARMUP_ROUNDS; round < count; round++) {
        for (int i = 2; i < argc; i++) {
            double elapsed = time_once(argv[i]);
            if (round >= 0)
                printf("%s%s%.3f\n", named ? argv[i] : "", named ? "," : "", elapsed);
        }
    }
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
