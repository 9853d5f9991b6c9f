#include "cli/repeat_verdict.h"

#include "cli/text_table.h"
#include "core/base/real_text.h"

enum { MOST_LAUNCHES_SHOWN = 5, MOST_KEYS_SHOWN = 8 };

/* What explains a difference comes first, then what people look at first. */
static const char *const leading_keys[] = {
    "ptx_sha256", "name", "status", "cycles", "ptx_warp_instructions", NULL,
};

static void add_line(GPtrArray *lines, int indent, const char *format, ...) WS_PRINTF(3, 4);

static void add_line(GPtrArray *lines, int indent, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments), *visible = ws_make_visible(text);
    va_end(arguments);
    g_ptr_array_add(lines, g_strdup_printf("%*s%s", indent, "", visible));
}

/* A file may spell 1.0 as 1. */
static bool is_same_value(const char *before, const char *now)
{
    double first, second;

    return g_str_equal(before, now) ||
           (ws_real_parse(before, &first) && ws_real_parse(now, &second) && first == second);
}

typedef struct {
    const ws_stored_run *stored, *again;
    GPtrArray *keys; /* to compare, in the order in which they are shown */
    GPtrArray *lines;
} comparison;

/* Those of the stored run, since a later release may have more. */
static GPtrArray *keys_to_compare(const ws_stored_run *stored)
{
    GPtrArray *keys = g_ptr_array_new();

    for (const char *const *key = leading_keys; *key; key++)
        if (g_hash_table_contains(stored->places, *key))
            g_ptr_array_add(keys, (char *)*key);
    for (guint i = 0; i < stored->keys->len; i++)
        if (!g_strv_contains(leading_keys, stored->keys->pdata[i]))
            g_ptr_array_add(keys, stored->keys->pdata[i]);
    return keys;
}

static void name_launch(const comparison *both, guint launch)
{
    JsonObject *swept = ws_json_object_in(both->stored->origin, "swept");
    g_autoptr(GList) keys = swept ? json_object_get_members(swept) : NULL;
    g_autoptr(GString) name = g_string_new(ws_stored_value(both->stored, launch, "demangled"));

    for (const GList *key = keys; key; key = key->next)
        g_string_append_printf(name, ", %s=%s", (char *)key->data,
                               ws_stored_value(both->stored, launch, key->data));
    add_line(both->lines, 2, _("launch %s, %s"), ws_stored_value(both->stored, launch, "launch"),
             name->str);
}

static bool compare_launch(const comparison *both, guint launch, bool shows)
{
    guint differences = 0;

    for (guint i = 0; i < both->keys->len; i++) {
        const char *key = both->keys->pdata[i];
        const char *before = ws_stored_value(both->stored, launch, key);
        const char *now = ws_stored_value(both->again, launch, key);

        if (is_same_value(before, now) || ++differences > MOST_KEYS_SHOWN || !shows)
            continue;
        if (differences == 1)
            name_launch(both, launch);
        if (g_str_equal(key, "ptx_sha256"))
            add_line(both->lines, 4, _("its PTX is not the same: %.12s → %.12s"), before, now);
        else
            add_line(both->lines, 4, "%s: %s → %s", key, *before ? before : "-", *now ? now : "-");
    }
    if (shows && differences > MOST_KEYS_SHOWN)
        add_line(both->lines, 4, _("other keys that differ: %u"), differences - MOST_KEYS_SHOWN);
    return !differences;
}

static void compare_runs(const comparison *both, int exit_status)
{
    g_autofree char *earlier_status = ws_json_text_in(both->stored->origin, "exit_status");
    g_autofree char *status = g_strdup_printf("%d", exit_status);
    guint before = both->stored->launches->len, now = both->again->launches->len, differing = 0;

    if (earlier_status && !is_same_value(earlier_status, status))
        add_line(both->lines, 2, _("exit status: %s → %s"), earlier_status, status);
    if (before != now)
        add_line(both->lines, 2, _("launches: %u → %u"), before, now);
    for (guint i = 0; i < MIN(before, now); i++)
        differing += !compare_launch(both, i, differing < MOST_LAUNCHES_SHOWN);
    if (differing > MOST_LAUNCHES_SHOWN)
        add_line(both->lines, 2, _("other launches that differ: %u"),
                 differing - MOST_LAUNCHES_SHOWN);
}

static void name_changed_plugins(const comparison *both)
{
    JsonObject *gpu = ws_json_object_in(both->stored->origin, "gpu");
    g_autoptr(GList) keys = json_object_get_members(gpu);

    for (const GList *key = keys; key; key = key->next) {
        g_autofree char *before = ws_json_text_in(gpu, key->data);
        g_autofree char *now =
            ws_json_text_in(ws_json_object_in(both->again->origin, "gpu"), key->data);

        if (g_str_has_suffix(key->data, ".hash") && g_strcmp0(before, now) != 0)
            add_line(both->lines, 0, _("A plugin's file is not the same: %s differs."),
                     (char *)key->data);
    }
}

static void add_remarks(const comparison *both, int exit_status)
{
    g_autofree char *version = ws_json_text_in(both->stored->origin, "version");

    if (version && !g_str_equal(version, PACKAGE_VERSION))
        add_line(both->lines, 0, _("It was made by warpscope %s, and this is %s."), version,
                 PACKAGE_VERSION);
    name_changed_plugins(both);
    if (!g_hash_table_contains(both->stored->places, "ptx_sha256"))
        add_line(both->lines, 0, _("It has no hashes of its kernels, so they were not compared."));
    if (exit_status && !json_object_has_member(both->stored->origin, "exit_status") &&
        !g_hash_table_contains(both->stored->places, "exit_status"))
        add_line(both->lines, 0, _("The exit status is %d now; a table does not say what it was."),
                 exit_status);
}

bool ws_print_verdict(const char *path, const ws_stored_run *stored, const ws_stored_run *again,
                      int exit_status)
{
    g_autoptr(GPtrArray) keys = keys_to_compare(stored);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    comparison both = { stored, again, keys, lines };
    guint launches = stored->launches->len;

    compare_runs(&both, exit_status);

    bool is_same = !lines->len;
    if (is_same)
        fprintf(stderr,
                PLURAL_("warpscope: the run came out the same as %s, in %u launch of %u keys.\n",
                        "warpscope: the run came out the same as %s, in %u launches of %u keys.\n",
                        launches),
                path, launches, keys->len);
    else
        fprintf(stderr, _("warpscope: the run differs from %s (then → now):\n"), path);
    add_remarks(&both, exit_status);
    for (guint i = 0; i < lines->len; i++)
        fprintf(stderr, "%s\n", (char *)lines->pdata[i]);
    return is_same;
}
