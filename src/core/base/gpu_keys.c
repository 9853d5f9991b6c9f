#include "core/base/gpu_keys.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/nearest.h"
#include "core/base/real_text.h"

#define INT(member, key, least, greatest, unit, help) \
    { key, WS_KEY_INT, offsetof(ws_gpu, member), least, greatest, NULL, unit, help },
#define REAL(member, key, least, greatest, unit, help) \
    { key, WS_KEY_REAL, offsetof(ws_gpu, member), least, greatest, NULL, unit, help },
#define TEXT(member, key, choices, help) \
    { key, WS_KEY_TEXT, offsetof(ws_gpu, member), 0, 0, choices, "", help },
#define COST(NAME, key, unit, help) \
    INT(costs[WS_COST_##NAME].instructions, "cost." #key ".instructions", 1, 1000, "", help) \
    INT(costs[WS_COST_##NAME].latency, "cost." #key ".latency", 1, 10000, "cycles", help) \
    INT(costs[WS_COST_##NAME].interval, "cost." #key ".interval", 1, 10000, "cycles", help)

const ws_gpu_key ws_gpu_keys[] = { WS_GPU_KEYS(INT, REAL, TEXT) WS_COST_CLASSES(COST) };
const size_t ws_gpu_key_count = WS_COUNT(ws_gpu_keys);

/* A key that is added after a release gets a row here, with the value that keeps the model as it
 * was, so that users' complete descriptions still load. */
static const struct {
    const char *key, *value;
} defaults[] = {
    { "validated", "yes" },
    { "sm.scheduler", "gto" },
    { "sm.untaken_latency", "1" },
    { "sm.split_latency", "0" },
    { "sm.rejoin_latency", "0" },
    { "sm.guard_latency", "0" },
    { "sm.forward_latency", "0" },
    { "sm.slow_division", "0" },
    { "sm.slow_root", "0" },
    { "sm.memory_slots", "1" },
    { "sm.memory_interval", "1" },
    { "shared.headroom", "1" },
    { "shared.atomic_latency", "0" },
    { "shared.swap_cycles", "0" },
    { "l1.stores", "no_allocate" },
    { "l1.merged_stores", "0" },
    { "wgmma.interval", "4" },
    { "wgmma.latency", "42" },
    { "wgmma.least_cycles", "13" },
    { "wgmma.queue", "6" },
    { "copy.bytes", "128" },
    { "copy.interval", "48" },
    { "copy.latency", "8" },
    { "copy.store_latency", "85" },
    { "copy.requests", "384" },
    { "mbarrier.patience", "0" },
    { "cluster.latency", "220" },
    { "cluster.bytes", "19" },
    { "cluster.barrier_latency", "90" },
    { "cluster.release_latency", "700" },
    { "cluster.lone_sms", "0" },
    { "constant.address_cycles", "2" },
    { "constant.fill_latency", "0" },
    { "icache.jump_latency", "0" },
    { "icache.start_latency", "0" },
    { "icache.second_kib", "128" },
    { "icache.far_latency", "0" },
    { "tlb.page_mib", "32" },
    { "tlb.miss_latency", "0" },
    { "crossbar.write_credits", "8192" },
    { "crossbar.queue", "32" },
    { "l2.woven", "no" },
    { "l2.latency_spread", "0" },
    { "l2.merged_reads", "1" },
    { "l2.float_atomic_cycles", "1.3" },
    { "l2.atomic_sector_cycles", "1.3" },
    { "l2.atomic_move_cycles", "0" },
    { "crossbar.sector_latency", "0" },
    { "dram.write_batch", "16" },
    { "dram.pseudo_channels", "1" },
    { "dram.row_interval_ns", "0" },
    { "dram.refresh_ns", "0" },
    { "cost.f64_rcp.instructions", "16" },
    { "cost.f64_rcp.latency", "125" },
    { "cost.f64_rcp.interval", "26" },
    { "cta.first_sms", "0" },
    { "cta.placement", "spread" },
};

const char *ws_gpu_default(const ws_gpu_key *key)
{
    for (size_t i = 0; i < WS_COUNT(defaults); i++)
        if (strcmp(key->key, defaults[i].key) == 0)
            return defaults[i].value;
    return NULL;
}

static bool is_in_group(const ws_gpu_key *key, const char *group)
{
    size_t length = strlen(group);

    return strncmp(key->key, group, length) == 0 && key->key[length] == '.';
}

bool ws_gpu_is_group(const char *name)
{
    for (size_t i = 0; i < ws_gpu_key_count; i++)
        if (is_in_group(&ws_gpu_keys[i], name))
            return true;
    return false;
}

static void fail_group(const char *group, ws_loc loc, ws_error *error)
{
    const char *separator = "";

    ws_fail(error, loc, _("'%s' is a group, with the keys "), group);
    for (size_t i = 0; i < ws_gpu_key_count; i++) {
        if (is_in_group(&ws_gpu_keys[i], group)) {
            ws_error_append(error, "%s%s", separator, ws_gpu_keys[i].key);
            separator = ", ";
        }
    }
}

const ws_gpu_key *ws_gpu_key_find(const char *name, ws_loc loc, ws_error *error)
{
    ws_nearest search = { .typed = name };

    for (size_t i = 0; i < ws_gpu_key_count; i++)
        if (strcmp(name, ws_gpu_keys[i].key) == 0)
            return &ws_gpu_keys[i];
    if (ws_gpu_is_group(name)) {
        fail_group(name, loc, error);
        return NULL;
    }
    for (size_t i = 0; i < ws_gpu_key_count; i++)
        ws_nearest_offer(&search, ws_gpu_keys[i].key);
    ws_fail(error, loc, _("unknown key '%s'"), name);
    ws_nearest_suggest(&search, error);
    return NULL;
}

ws_gpu_value ws_gpu_get(const ws_gpu *gpu, const ws_gpu_key *key)
{
    const void *member = (const char *)gpu + key->offset;
    ws_gpu_value value;

    if (key->type == WS_KEY_INT)
        snprintf(value.text, sizeof value.text, "%u", *(const uint32_t *)member);
    else if (key->type == WS_KEY_REAL)
        snprintf(value.text, sizeof value.text, "%s", ws_real_format(*(const double *)member).text);
    else
        memcpy(value.text, member, sizeof value.text);
    return value;
}

static bool is_choice(const char *choices, const char *value)
{
    for (const char *choice = choices;; choice++) {
        size_t length = strcspn(choice, "|");

        if (length == strlen(value) && strncmp(choice, value, length) == 0)
            return true;
        choice += length;
        if (!*choice)
            return false;
    }
}

static bool has_control_character(const char *text)
{
    while ((unsigned char)*text >= ' ')
        text++;
    return *text;
}

static bool put_text(char *member, const ws_gpu_key *key, const char *value, ws_loc loc,
                     ws_error *error)
{
    if (key->choices && !is_choice(key->choices, value))
        return ws_fail(error, loc, _("'%s' must be one of %s, not '%s'"), key->key, key->choices,
                       value);
    if (!*value || strlen(value) >= WS_GPU_TEXT_BYTES || has_control_character(value))
        return ws_fail(error, loc, _("'%s' must be one line of 1 to %d bytes"), key->key,
                       WS_GPU_TEXT_BYTES - 1);
    /* The padding makes equal descriptions equal byte for byte. */
    memset(member, 0, WS_GPU_TEXT_BYTES);
    memcpy(member, value, strlen(value) + 1);
    return true;
}

bool ws_gpu_put(ws_gpu *gpu, const ws_gpu_key *key, const char *value, ws_loc loc, ws_error *error)
{
    void *member = (char *)gpu + key->offset;
    double number;

    if (key->type == WS_KEY_TEXT)
        return put_text(member, key, value, loc, error);
    if (!ws_real_parse(value, &number))
        return ws_fail(error, loc, _("'%s' must be a number, not '%s'"), key->key, value);
    if (number < key->least || number > key->greatest)
        return ws_fail(error, loc, _("'%s' must be from %s to %s, not %s"), key->key,
                       ws_real_format(key->least).text, ws_real_format(key->greatest).text, value);
    if (key->type == WS_KEY_REAL)
        *(double *)member = number;
    else if (number == (uint32_t)number)
        *(uint32_t *)member = (uint32_t)number;
    else
        return ws_fail(error, loc, _("'%s' must be a whole number, not %s"), key->key, value);
    return true;
}

static char *trim(char *text)
{
    size_t length = strlen(text);

    while (length && text[length - 1] == ' ')
        text[--length] = '\0';
    return text + strspn(text, " ");
}

static bool put_named(ws_gpu *gpu, const char *name, const char *value, ws_error *error)
{
    if (ws_is_plugin_key(name))
        return ws_plugin_list_put(&gpu->plugins, name, value, WS_NOWHERE, error);

    const ws_gpu_key *key = ws_gpu_key_find(name, WS_NOWHERE, error);
    return key && ws_gpu_put(gpu, key, value, WS_NOWHERE, error);
}

bool ws_gpu_set(ws_gpu *gpu, const char *assignment, ws_error *error)
{
    const char *equals = strchr(assignment, '=');

    if (!equals)
        return ws_fail(error, WS_NOWHERE, _("'%s' must have the form KEY=VALUE"), assignment);

    char *name = strdup(assignment);
    if (!name)
        return ws_fail_no_memory(error);
    char *value = name + (equals - assignment);
    *value++ = '\0';

    bool ok = put_named(gpu, trim(name), trim(value), error);
    free(name);
    return ok;
}
