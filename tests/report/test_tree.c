/* A result tree that several threads fill. */
#include "base/exact_digits.h"
#include "result/tree.h"
#include "support.h"

static const size_t counts[] = {0, 1, 3, 20000};

/* Fills an object with its index, and fails at the index that `shared` points to. */
static void put_index(struct node object, const void *shared, size_t index)
{
    pdist_put_count(object, "index", index);
    pdist_put_text(pdist_put_object(object, "inner"), "digits", pdist_say_digits(index).text);
    if (index == *(const size_t *)shared)
        pdist_mark_failed(object);
}

static struct node filled_tree(size_t count, size_t threads, size_t failing)
{
    struct node root = pdist_tree_start();
    struct node list = pdist_put_objects(root, "items", count, threads, put_index, &failing);
    for (size_t i = 0; i < count; i++)
        pdist_put_count(pdist_node_in(list, i), "added later", 2 * i);
    return root;
}

START_TEST(objects_keep_their_order_on_any_number_of_threads)
{
    size_t count = counts[_i], wrong = 0;
    struct node one = filled_tree(count, 1, SIZE_MAX), five = filled_tree(count, 5, SIZE_MAX);
    ck_assert(!five.result->failed);
    ck_assert_uint_eq(pdist_get_length(five.json, "items"), count);
    for (size_t i = 0; i < count; i++) {
        const struct datum *item = pdist_get_item(five.json, "items", i);
        wrong += pdist_get_count(item, "index") != i;
        wrong += pdist_get_count(item, "added later") != 2 * i;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert(pdist_same_data(one.json, five.json));
    pdist_result_free(one.result);
    pdist_result_free(five.result);
}

START_TEST(a_failure_on_any_thread_fails_the_result)
{
    enum { COUNT = 2000 };
    struct node root = filled_tree(COUNT, 5, (size_t)_i * (COUNT - 1) / 4);
    pdist_result *result = NULL;
    ck_assert_int_eq(pdist_result_finish(root, PDIST_OK, &result), PDIST_NO_MEMORY);
    ck_assert_ptr_null(result);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, objects_keep_their_order_on_any_number_of_threads, counts);
    tcase_add_loop_test(tests, a_failure_on_any_thread_fails_the_result, 0, 5);
}
