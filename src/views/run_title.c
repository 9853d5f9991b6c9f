/* Says how two runs differ. */
#include "core/base/gpu_keys.h"
#include "views/compare.h"

enum { MOST_KEYS = 3 };

static GString *next_part(GString *title)
{
    return title->len ? g_string_append(title, ", ") : title;
}

static void add_keys(GString *title, const ws_gpu *gpu, const ws_gpu *other)
{
    unsigned count = 0;
    ws_gpu_entry both[2];

    for (size_t at = 0; ws_gpu_next_difference(gpu, other, &at, both);) {
        if (!*both->value || g_str_has_suffix(both->key, ".hash") || ++count > MOST_KEYS)
            continue;
        if (g_str_equal(both->key, "name"))
            g_string_append(next_part(title), both->value);
        else
            g_string_append_printf(next_part(title), "%s = %s", both->key, both->value);
    }
    if (count > MOST_KEYS)
        g_string_append_printf(next_part(title),
                               PLURAL_("%u more key", "%u more keys", count - MOST_KEYS),
                               count - MOST_KEYS);
}

/* Without the target's folder, so that a figure does not depend on where it was made. */
static char *command_of(const ws_recording *recording)
{
    char *const *word = recording->command;
    g_autofree char *name = g_path_get_basename(*word ? *word++ : "");
    GString *text = g_string_new(name);

    for (; *word; word++)
        g_string_append_printf(text, " %s", *word);
    return g_string_free(text, false);
}

/* Modules of one name are the same code, before and after an edit. */
static const ws_recorded_module *edited_module(const ws_recording *recording,
                                               const ws_recording *other)
{
    for (uint32_t i = 0; i < MIN(recording->modules.count, other->modules.count); i++)
        if (strcmp(recording->modules.items[i].text, other->modules.items[i].text) != 0)
            return &recording->modules.items[i];
    return NULL;
}

static void add_code(GString *title, const ws_recorded_module *module)
{
    size_t lines = 0;

    for (const char *c = module->text; *c; c++)
        lines += *c == '\n';
    g_string_append_printf(
        next_part(title),
        PLURAL_("its own code (%zu line of PTX)", "its own code (%zu lines of PTX)", lines), lines);
}

char *ws_describe_run(const ws_recording *recording, const ws_recording *other)
{
    g_autofree char *command = command_of(recording), *other_command = command_of(other);
    const ws_recorded_module *edited = edited_module(recording, other);
    g_autoptr(GString) title = g_string_new(NULL);

    if (strcmp(command, other_command) != 0)
        g_string_append(title, command);
    else if (edited)
        add_code(title, edited);
    add_keys(title, &recording->gpu, &other->gpu);
    if (recording->cold != other->cold)
        g_string_append(next_part(title), recording->cold ? _("cold caches") : _("warm caches"));
    return g_utf8_make_valid(title->str, -1);
}
