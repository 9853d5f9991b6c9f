/* Goes through all that a GPU description holds, its plugins too. */
#include <stdio.h>
#include <string.h>

#include "core/base/gpu_keys.h"
#include "core/base/real_text.h"

enum { FILE_ENTRY, HASH_ENTRY, FIRST_SETTING };

static void describe_plugin(const ws_named_plugin *plugin, size_t index, ws_gpu_entry *entry)
{
    entry->is_whole = false;
    entry->is_path = index == FILE_ENTRY;
    entry->is_number = index >= FIRST_SETTING;
    snprintf(entry->key, sizeof entry->key, WS_PLUGINS_GROUP ".%s.%s", plugin->name,
             entry->is_number ? plugin->setting_names[index - FIRST_SETTING]
             : entry->is_path ? "file"
                              : "hash");
    snprintf(entry->value, sizeof entry->value, "%s",
             entry->is_number ? ws_real_format(plugin->settings[index - FIRST_SETTING]).text
             : entry->is_path ? plugin->file
                              : plugin->hash);
}

bool ws_gpu_entry_at(const ws_gpu *gpu, size_t index, ws_gpu_entry *entry)
{
    if (index < ws_gpu_key_count) {
        const ws_gpu_key *key = &ws_gpu_keys[index];

        snprintf(entry->key, sizeof entry->key, "%s", key->key);
        snprintf(entry->value, sizeof entry->value, "%s", ws_gpu_get(gpu, key).text);
        entry->is_number = key->type != WS_KEY_TEXT;
        entry->is_whole = key->type == WS_KEY_INT;
        entry->is_path = false;
        return true;
    }
    index -= ws_gpu_key_count;
    for (uint32_t i = 0; i < gpu->plugins.count; i++) {
        const ws_named_plugin *plugin = &gpu->plugins.items[i];

        if (index < FIRST_SETTING + plugin->setting_count) {
            describe_plugin(plugin, index, entry);
            return true;
        }
        index -= FIRST_SETTING + plugin->setting_count;
    }
    return false;
}

bool ws_gpu_entry_named(const ws_gpu *gpu, const char *key, ws_gpu_entry *entry)
{
    size_t index = 0;

    while (index < ws_gpu_key_count && strcmp(ws_gpu_keys[index].key, key) != 0)
        index++;
    for (; ws_gpu_entry_at(gpu, index, entry); index++)
        if (strcmp(entry->key, key) == 0)
            return true;
    *entry = (ws_gpu_entry){ 0 };
    snprintf(entry->key, sizeof entry->key, "%s", key);
    return false;
}

/* The keys of the first have the even indices, and those that only the second has the odd ones. */
bool ws_gpu_next_difference(const ws_gpu *first, const ws_gpu *second, size_t *index,
                            ws_gpu_entry entries[2])
{
    const size_t most =
        ws_gpu_key_count + WS_MAX_PLUGINS * (FIRST_SETTING + 1 + WARPSCOPE_MOST_SETTINGS);
    const ws_gpu *gpus[] = { first, second };

    while (*index < 2 * most) {
        size_t side = *index % 2, at = (*index)++ / 2;

        if ((side && at < ws_gpu_key_count) || !ws_gpu_entry_at(gpus[side], at, &entries[side]) ||
            entries[side].is_path)
            continue;

        bool both_have_it = ws_gpu_entry_named(gpus[!side], entries[side].key, &entries[!side]);
        if (!both_have_it || (!side && strcmp(entries[0].value, entries[1].value) != 0))
            return true;
    }
    return false;
}

ws_stat_info ws_gpu_stat(const ws_gpu *gpu, size_t index)
{
    if (index < WS_STAT_COUNT)
        return ws_stat_table[index];

    const ws_plugin_counter *counter = &gpu->plugins.counters[index - WS_STAT_COUNT];

    return (ws_stat_info){ counter->key, counter->unit, counter->help, index * sizeof(uint64_t),
                           .timing_only = true };
}
