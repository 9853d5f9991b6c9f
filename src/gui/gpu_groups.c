#include "gui/gpu_groups.h"

typedef struct {
    const char *prefix, *title, *note;
} heading;

/* A group with no row here is shown under its prefix. */
static const heading headings[] = {
    { "", N_("General"), NULL },
    { "gpc", N_("GPCs"), NULL },
    { "sm", N_("SMs"), NULL },
    { "shared", N_("Shared Memory"), NULL },
    { "l1", N_("L1 Cache"), NULL },
    { "texture", N_("Textures"), NULL },
    { "wgmma", N_("Warpgroup Products"), NULL },
    { "copy", N_("Copy Engine"), NULL },
    { "mbarrier", N_("Barriers in Memory"), NULL },
    { "cluster", N_("Clusters"), NULL },
    { "constant", N_("Constant Cache"), NULL },
    { "icache", N_("Instruction Cache"), NULL },
    { "tlb", N_("Address Translation"), NULL },
    { "crossbar", N_("Crossbar"), NULL },
    { "l2", N_("L2 Cache"), NULL },
    { "dram", N_("DRAM"), NULL },
    { "cta", N_("CTA Dispatch"), NULL },
    { "launch", N_("Launches"), NULL },
    { "host", N_("Host Link"), NULL },
    { "cost", N_("Operation Costs"),
      N_("An operation becomes so many machine instructions, gives its result after the latency, "
         "and keeps its unit busy for the interval.") },
};

static size_t prefix_length(const char *name)
{
    const char *dot = strchr(name, '.');

    return dot ? (size_t)(dot - name) : 0;
}

static bool has_prefix(const ws_gpu_key *key, const char *prefix, size_t length)
{
    return prefix_length(key->key) == length && strncmp(key->key, prefix, length) == 0;
}

const ws_gpu_key *ws_gpu_group_of(const ws_gpu_key *key)
{
    const ws_gpu_key *first = ws_gpu_keys;

    while (!has_prefix(first, key->key, prefix_length(key->key)))
        first++;
    return first;
}

static const heading *heading_of(const ws_gpu_key *key)
{
    for (size_t i = 0; i < WS_COUNT(headings); i++)
        if (has_prefix(key, headings[i].prefix, strlen(headings[i].prefix)))
            return &headings[i];
    return NULL;
}

char *ws_gpu_group_title(const ws_gpu_key *group)
{
    const heading *heading = heading_of(group);

    return heading ? g_strdup(_(heading->title)) : g_strndup(group->key, prefix_length(group->key));
}

const char *ws_gpu_group_note(const ws_gpu_key *group)
{
    const heading *heading = heading_of(group);

    return heading && heading->note ? _(heading->note) : NULL;
}

static bool has_words(const char *text, char *const *words)
{
    g_autofree char *folded = g_utf8_casefold(text, -1);

    while (*words && strstr(folded, *words))
        words++;
    return !*words;
}

GPtrArray *ws_gpu_search(const char *query)
{
    g_autofree char *folded = g_utf8_casefold(query, -1);
    g_auto(GStrv) words = g_strsplit_set(folded, " \t", 0);
    GPtrArray *found = g_ptr_array_new();
    int named = 0;

    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        g_autofree char *group = ws_gpu_group_title(key);
        g_autofree char *all =
            g_strjoin(" ", key->key, group, _(key->help), key->unit, key->choices, NULL);

        if (has_words(key->key, words))
            g_ptr_array_insert(found, named++, (void *)key);
        else if (has_words(all, words))
            g_ptr_array_add(found, (void *)key);
    }
    return found;
}
