#include "cli/point_result.h"

#include <math.h>
#include <signal.h>

#include "cli/fields.h"
#include "run/metrics.h"
#include "run/target.h"
#include "study/files.h"

static double number_or_zero(JsonObject *launch, const char *key)
{
    double value = ws_json_number_in(launch, key);

    return isnan(value) ? 0 : value;
}

/* NAN if no launch has a number there. */
static double sum_of(const GPtrArray *launches, const char *key)
{
    double sum = 0;
    bool found = false;

    for (guint i = 0; i < launches->len; i++) {
        found |= !isnan(ws_json_number_in(launches->pdata[i], key));
        sum += number_or_zero(launches->pdata[i], key);
    }
    return found ? sum : NAN;
}

typedef struct {
    double start, end;
} stretch;

static int by_start(const void *left, const void *right)
{
    const stretch *a = left, *b = right;

    return (a->start > b->start) - (a->start < b->start);
}

/* Launches that overlap count once, and the copies between them not at all. */
static double busy_cycles(const GPtrArray *launches)
{
    g_autofree stretch *stretches = g_new(stretch, launches->len + 1);
    double busy = 0, reached = 0;

    for (guint i = 0; i < launches->len; i++) {
        double start = number_or_zero(launches->pdata[i], "start_cycle");

        stretches[i] = (stretch){ start, start + number_or_zero(launches->pdata[i], "cycles") };
    }
    qsort(stretches, launches->len, sizeof *stretches, by_start);
    for (guint i = 0; i < launches->len; i++) {
        busy += fmax(0, stretches[i].end - fmax(stretches[i].start, reached));
        reached = fmax(reached, stretches[i].end);
    }
    return busy;
}

static void add(ws_result *result, const char *key, double value)
{
    if (isfinite(value))
        *WS_APPEND(&result->totals) = (ws_total){ g_intern_string(key), value };
}

static bool has_key(const ws_result *result, const char *key)
{
    return g_ptr_array_find(result->keys, g_intern_string(key), NULL);
}

/* A rate is that of the sums, over the launches that have it, and not a mean of rates. */
static void add_metric(ws_result *result, ws_metric metric, const GPtrArray *launches,
                       const ws_gpu *gpu)
{
    const char *key = ws_metric_table[metric].key;
    g_autoptr(GPtrArray) having = g_ptr_array_new();
    ws_recorded_launch whole = { 0 };

    for (guint i = 0; i < launches->len; i++)
        if (json_object_has_member(launches->pdata[i], key))
            g_ptr_array_add(having, launches->pdata[i]);
    for (const ws_stat_info *stat = ws_stat_table; stat < ws_stat_table + WS_STAT_COUNT; stat++) {
        uint64_t sum = (uint64_t)fmax(0, sum_of(having, stat->key));

        memcpy((char *)&whole.stats + stat->offset, &sum, sizeof sum);
    }
    whole.stats.cycles = (uint64_t)busy_cycles(having);
    add(result, key, ws_metric_value(metric, gpu, &whole));
}

static void note_key(void *keys, const ws_field *field)
{
    g_hash_table_add(keys, (char *)field->key);
}

static void add_totals(ws_result *result, const GPtrArray *launches, const ws_gpu *gpu)
{
    g_autoptr(GHashTable) not_summed = g_hash_table_new(g_str_hash, g_str_equal);

    for (ws_metric metric = 0; metric < WS_METRIC_COUNT; metric++)
        if (metric != WS_METRIC_THEORETICAL_OCCUPANCY &&
            has_key(result, ws_metric_table[metric].key))
            add_metric(result, metric, launches, gpu);
    ws_visit_field_keys(NULL, false, note_key, not_summed);
    for (size_t i = 0; i < WS_STAT_COUNT; i++)
        g_hash_table_remove(not_summed, ws_stat_table[i].key);
    /* Keys that are not ours are the counters of plugins. */
    for (guint i = 0; i < result->keys->len; i++) {
        const char *key = result->keys->pdata[i];

        if (!g_hash_table_contains(not_summed, key))
            add(result, key,
                strcmp(key, "cycles") == 0 ? busy_cycles(launches) : sum_of(launches, key));
    }
}

/* The signals of a crash are not among these. */
static bool came_from_outside(int exit_status)
{
    static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGTERM, SIGXCPU, SIGXFSZ };

    for (size_t i = 0; i < WS_COUNT(signals); i++)
        if (exit_status == WS_EXIT_SIGNAL + signals[i])
            return true;
    return false;
}

static void gather_keys(ws_result *result, const GPtrArray *launches)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < launches->len; i++) {
        g_autoptr(GList) keys = json_object_get_members(launches->pdata[i]);

        for (const GList *key = keys; key; key = key->next)
            if (JSON_NODE_HOLDS_VALUE(json_object_get_member(launches->pdata[i], key->data)) &&
                g_hash_table_add(seen, key->data))
                g_ptr_array_add(result->keys, (char *)g_intern_string(key->data));
    }
}

ws_result *ws_result_of_run(const char *folder, int exit_status, const ws_gpu *gpu)
{
    g_autofree char *path = g_build_filename(folder, WS_POINT_STATISTICS, NULL);
    g_autoptr(JsonObject) statistics = ws_read_json(path, &(ws_error){ 0 });
    g_autoptr(GPtrArray) launches = ws_json_objects_in(statistics, "kernels");
    ws_result *result = ws_result_new(exit_status);

    result->has_statistics = statistics;
    /* The two differ if the run's outputs could not all be written. */
    result->is_final = ws_json_number_in(statistics, "exit_status") == exit_status &&
                       !came_from_outside(exit_status);
    gather_keys(result, launches);
    add_totals(result, launches, gpu);
    return result;
}
