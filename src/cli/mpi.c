/* pdist-mpi: the ranks share the files out and sketch them, and rank 0 reads the sketches in the
 * order of the files, so its report is the one that `pdist --stream` gives. Every file is answered,
 * with a sketch or a message, whatever fails; so no rank is ever left waiting. */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "answers.h"
#include "program.h"

enum { LEADER = 0 };

/* What became of one file. The status is the message's tag. */
struct parcel {
    pdist_status status;
    char *sketch;
    size_t size;
    char complaint[COMPLAINT_BYTES];
};

static int rank, rank_count;
static bool has_started; /* the leader has told the others to read */

static void sketch_file(pdist_context *context, const char *path, struct parcel *parcel)
{
    pdist_data *data = pdist_data_new();
    parcel->status = data ? pdist_set_option(context, "stream", NULL) : PDIST_NO_MEMORY;
    if (parcel->status == PDIST_OK)
        parcel->status = pdist_read_file(context, data, path);
    if (parcel->status == PDIST_OK)
        parcel->status = pdist_export_sketches(context, data, &parcel->sketch, &parcel->size);
    snprintf(parcel->complaint, sizeof parcel->complaint, "%s", pdist_error_message(context));
    if (parcel->size > INT_MAX) {
        parcel->status = PDIST_OVER_LIMIT;
        snprintf(parcel->complaint, sizeof parcel->complaint,
                 "%s: its sketch is past 2 GiB; choose fewer series with --match", path);
    }
    pdist_data_free(data);
}

/* A rank that cannot hold its part has no way to answer, and ends them all. */
static void *need(void *memory)
{
    if (!memory) {
        fputs("pdist: out of memory\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, EXIT_TROUBLE);
        exit(EXIT_TROUBLE);
    }
    return memory;
}

/* Rank r has files r, r + rank_count and so on. After a failure, the rest are not worth reading. */
static struct parcel *sketch_share(pdist_context *context, const char *const *paths, int count)
{
    struct parcel *parcels = need(calloc((size_t)(count / rank_count) + 1, sizeof *parcels));
    for (int i = rank, k = 0; i < count; i += rank_count, k++) {
        if (k > 0 && parcels[k - 1].status != PDIST_OK)
            parcels[k].status = parcels[k - 1].status;
        else
            sketch_file(context, paths[i], &parcels[k]);
    }
    return parcels;
}

static void send_parcel(const struct parcel *parcel)
{
    if (parcel->status == PDIST_OK)
        MPI_Send(parcel->sketch, (int)parcel->size, MPI_BYTE, LEADER, PDIST_OK, MPI_COMM_WORLD);
    else
        MPI_Send(parcel->complaint, sizeof parcel->complaint, MPI_BYTE, LEADER, (int)parcel->status,
                 MPI_COMM_WORLD);
}

static struct parcel receive_parcel(int sender)
{
    MPI_Status envelope;
    int size;
    MPI_Probe(sender, MPI_ANY_TAG, MPI_COMM_WORLD, &envelope);
    MPI_Get_count(&envelope, MPI_BYTE, &size);
    struct parcel parcel = {.status = (pdist_status)envelope.MPI_TAG, .size = (size_t)size};
    parcel.sketch = parcel.status == PDIST_OK ? need(malloc(parcel.size)) : NULL;
    MPI_Recv(parcel.sketch ? parcel.sketch : parcel.complaint, size, MPI_BYTE, sender,
             envelope.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return parcel;
}

static pdist_status check_request(const struct request *request, const char *const *paths,
                                  int count, struct answer *answer)
{
    bool named = count > 0;
    for (int i = 0; i < count; i++)
        named = named && strcmp(paths[i], "-") != 0;
    if (named && (request->command->bit & (SUMMARY | FIT | SKETCH)))
        return PDIST_OK;
    snprintf(answer->complaint, sizeof answer->complaint, "%s",
             named ? "pdist-mpi has summary, fit and sketch; give its sketch to pdist for the rest"
                   : "pdist-mpi shares out files; name them");
    return PDIST_BAD_ARGUMENT;
}

/* What chose the samples has been applied, and would not apply to their sketches. */
static pdist_status forget_selection(pdist_context *context)
{
    static const char *const options[] = {"from", "column", "by",    "run",   "count",
                                          "time", "param",  "where", "match", "extract"};
    pdist_status status = PDIST_OK;
    for (size_t i = 0; i < sizeof options / sizeof *options && status == PDIST_OK; i++)
        status = pdist_set_option(context, options[i], NULL);
    return status;
}

static pdist_status read_as_leader(const struct request *request, pdist_context *context,
                                   const char *const *paths, int count, pdist_data *data,
                                   struct answer *answer)
{
    pdist_status status = check_request(request, paths, count, answer);
    if (status != PDIST_OK)
        return status;
    has_started = true;
    MPI_Bcast(&has_started, 1, MPI_C_BOOL, LEADER, MPI_COMM_WORLD);
    struct parcel *own = sketch_share(context, paths, count);
    status = forget_selection(context);
    for (int i = 0; i < count; i++) {
        struct parcel parcel =
            i % rank_count == LEADER ? own[i / rank_count] : receive_parcel(i % rank_count);
        if (status == PDIST_OK && parcel.status != PDIST_OK)
            memcpy(answer->complaint, parcel.complaint, sizeof answer->complaint);
        if (status == PDIST_OK)
            status = parcel.status == PDIST_OK
                         ? pdist_read_memory(context, data, parcel.sketch, parcel.size, paths[i])
                         : parcel.status;
        (i % rank_count == LEADER ? pdist_text_free(parcel.sketch) : free(parcel.sketch));
    }
    free(own);
    return status;
}

/* The leader has parsed the same words already, and starts only if they are good. */
static void follow(int argc, char **argv)
{
    MPI_Bcast(&has_started, 1, MPI_C_BOOL, LEADER, MPI_COMM_WORLD);
    if (!has_started)
        return;
    struct request request = {.command = find_command(argv[1]),
                              .files = need(calloc((size_t)argc, sizeof(char *)))};
    pdist_context *context = need(pdist_context_new());
    if (parse_options(argc - 1, argv + 1, &request, context) != EXIT_REPORTED)
        need(NULL);
    struct parcel *parcels = sketch_share(context, request.files, request.file_count);
    for (int i = rank, k = 0; i < request.file_count; i += rank_count, k++) {
        send_parcel(&parcels[k]);
        pdist_text_free(parcels[k].sketch);
    }
    free(parcels);
    free(request.files);
    pdist_context_free(context);
}

int main(int argc, char **argv)
{
    int provided, code = EXIT_REPORTED;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    if (rank != LEADER) {
        follow(argc, argv);
    } else {
        code = run_program(argc, argv, read_as_leader);
        if (!has_started)
            MPI_Bcast(&has_started, 1, MPI_C_BOOL, LEADER, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return code;
}
