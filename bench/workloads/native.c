/* Times system calls, memory and sorting. Prints a line for each: its name, then nanoseconds. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096, HEAP = 1 << 24, KEYS = 200, SLOTS = 1024, MOST_SAMPLES = 20000 };
static char heap[HEAP];
static int file, ends[2];

static void need(long succeeded)
{
    if (!succeeded) {
        perror("native");
        exit(EXIT_FAILURE);
    }
}

static size_t any_below(size_t limit)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1; /* Knuth's multiplier for MMIX */
    return (size_t)(state >> 33) % limit;
}

static void call_kernel(void)
{
    need(getppid());
}
static void stat_root(void)
{
    need(stat("/", &(struct stat){0}) == 0);
}
static void open_close(void)
{
    need(close(open("/dev/null", O_RDONLY)) == 0);
}
static void write_page(void)
{
    need(pwrite(file, heap, PAGE, (off_t)any_below(SLOTS) * PAGE) > 0);
}
static void read_page(void)
{
    need(pread(file, heap, PAGE, (off_t)any_below(SLOTS) * PAGE) >= 0);
}
static void use_pipe(void)
{
    need(write(ends[1], heap, 64) > 0 && read(ends[0], heap, 64) > 0);
}
static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
}
static void copy(void)
{
    memmove(heap, heap + any_below(HEAP / 2), HEAP / 256);
}

static void reallocate(void)
{
    static void *blocks[SLOTS];
    void **slot = &blocks[any_below(SLOTS)];
    free(*slot);
    *slot = calloc(1, 16U << any_below(12));
}

static void map_page(void)
{
    char *page = mmap(NULL, PAGE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    need(page != MAP_FAILED);
    *page = 1;
    munmap(page, PAGE);
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void sort(void)
{
    int keys[KEYS];
    for (size_t i = 0; i < KEYS; i++)
        keys[i] = (int)any_below(HEAP);
    qsort(keys, KEYS, sizeof *keys, compare);
}

static void fork_child(void)
{
    if (fork() == 0)
        _exit(0);
    need(wait(NULL) > 0);
}

static void record(const char *name, void (*work)(void), size_t count)
{
    static long times[MOST_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        work();
        clock_gettime(CLOCK_MONOTONIC, &end);
        times[i] = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    }
    printf("%s", name);
    for (size_t i = 0; i < count; i++)
        printf(" %ld", times[i]);
    printf("\n");
}

int main(void)
{
    FILE *scratch = tmpfile();
    need(scratch && pipe(ends) == 0);
    file = fileno(scratch);
    record("fork", fork_child, 2000);
    record("getppid", call_kernel, MOST_SAMPLES);
    record("stat", stat_root, MOST_SAMPLES);
    record("open", open_close, 10000);
    record("pwrite", write_page, 10000);
    record("pread", read_page, MOST_SAMPLES);
    record("pipe", use_pipe, MOST_SAMPLES);
    record("sleep", nap, 3000);
    record("memmove", copy, 10000);
    record("calloc", reallocate, MOST_SAMPLES);
    record("mmap", map_page, 10000);
    record("qsort", sort, 5000);
    return fclose(scratch);
}
