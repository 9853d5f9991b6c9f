#include "run/changes.h"

#include <math.h>

#include "core/base/real_text.h"

static ws_number signed_amount(double percent, const char *unit)
{
    if (fabs(percent) < 0.5)
        return ws_number_of("±0");
    return ws_number_of("%s%.0f%s", percent > 0 ? "+" : "−", fabs(percent), unit);
}

ws_number ws_format_change(double now, double before)
{
    if (before <= 0)
        return now > 0 ? ws_number_of("%s", _("new")) : signed_amount(0, "");
    if (now >= 10 * before)
        return ws_number_of("×%s", ws_format_fixed(now / before, 0).text);
    return signed_amount(100 * (now / before - 1), "%");
}

ws_number ws_format_share_change(double now, double before)
{
    /* TRANSLATORS: percentage points. */
    return signed_amount(100 * (now - before), _(" pt"));
}

static double larger_of(const ws_stats *now, const ws_stats *before, const ws_stat_info *stat)
{
    return (double)ws_max(ws_stat_value(now, stat), ws_stat_value(before, stat));
}

typedef struct {
    const ws_stats *now, *before;
} comparison;

/* The relative change, but less for a counter that is small among those of its unit. */
static double weight_of(const ws_counter_change *change, const comparison *both)
{
    double own = larger_of(both->now, both->before, change->stat), largest = own;

    for (const ws_stat_info *stat = ws_stat_table; stat < ws_stat_table + WS_STAT_COUNT; stat++)
        if (g_str_equal(stat->unit, change->stat->unit))
            largest = fmax(largest, larger_of(both->now, both->before, stat));
    return fabs((double)change->now - (double)change->before) / own * pow(own / largest, 0.25);
}

static int weightiest_first(const void *first, const void *second, void *both)
{
    double a = weight_of(first, both), b = weight_of(second, both);

    return (a < b) - (a > b);
}

size_t ws_changed_counters(const ws_stats *now, const ws_stats *before,
                           ws_counter_change changes[WS_STAT_COUNT])
{
    size_t count = 0;

    for (const ws_stat_info *stat = ws_stat_table; stat < ws_stat_table + WS_STAT_COUNT; stat++) {
        ws_counter_change change = { stat, ws_stat_value(before, stat), ws_stat_value(now, stat) };

        if (20 * fabs((double)change.now - (double)change.before) > (double)change.before)
            changes[count++] = change;
    }
    g_qsort_with_data(changes, (int)count, sizeof *changes, weightiest_first,
                      &(comparison){ now, before });
    return count;
}

char *ws_plugin_title(const ws_named_plugin *plugin)
{
    GString *title = g_string_new(plugin->name);

    if (!plugin->settings[0])
        g_string_append_printf(title, " (%s)", _("off"));
    for (uint32_t i = 1; i < plugin->setting_count; i++)
        g_string_append_printf(title, "%s %s = %s", i == 1 ? ":" : ",", plugin->setting_names[i],
                               ws_real_format(plugin->settings[i]).text);
    return g_string_free(title, false);
}

static void add_if_changed(GPtrArray *changes, const char *key, const char *before, const char *now)
{
    if (!g_str_equal(before, now))
        g_ptr_array_add(changes, g_strdup_printf("%s: %s → %s", key, before, now));
}

GPtrArray *ws_changed_settings(const ws_recording *now, const ws_recording *before)
{
    GPtrArray *changes = g_ptr_array_new_with_free_func(g_free);
    ws_gpu_entry both[2];

    for (size_t at = 0; ws_gpu_next_difference(&before->gpu, &now->gpu, &at, both);)
        add_if_changed(changes, both->key, *both[0].value ? both[0].value : "–",
                       *both[1].value ? both[1].value : "–");
    add_if_changed(changes, "--cold", before->cold ? _("on") : _("off"),
                   now->cold ? _("on") : _("off"));
    return changes;
}
