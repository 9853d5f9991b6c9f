#include "gui/gpu_draft.h"

#include <math.h>

#include "run/gpu_file.h"

typedef struct {
    ws_gpu_value base;
    char *typed; /* null if nothing is */
    char *fault;
    bool changed;
} field;

struct ws_gpu_draft {
    char *base;
    ws_gpu base_gpu;
    ws_gpu gpu; /* has the base's value where the typed one is wrong */
    void (*changed)(void *context);
    void *context;
    field fields[];
};

#define FIELD(draft, key) (&(draft)->fields[(key)-ws_gpu_keys])

static void read_field(ws_gpu_draft *draft, const ws_gpu_key *key)
{
    field *field = FIELD(draft, key);
    g_autofree char *text = field->typed ? g_strstrip(g_strdup(field->typed)) : NULL;
    ws_error error;

    g_clear_pointer(&field->fault, g_free);
    field->base = ws_gpu_get_exactly(&draft->base_gpu, key);
    if (text && !ws_gpu_put(&draft->gpu, key, text, WS_NOWHERE, &error))
        field->fault = g_utf8_make_valid(error.message, -1);
    field->changed =
        field->fault || strcmp(field->base.text, ws_gpu_get_exactly(&draft->gpu, key).text) != 0;
}

static void check_rules(ws_gpu_draft *draft)
{
    const char *const *names;
    ws_error broken, unknown;

    if (ws_gpu_check_rules(&draft->gpu, &names, &broken))
        return;
    for (; *names; names++) {
        field *field = FIELD(draft, ws_gpu_key_find(*names, WS_NOWHERE, &unknown));

        if (!field->fault)
            field->fault = g_strdup(broken.message);
    }
}

static void work_out(ws_gpu_draft *draft)
{
    draft->gpu = draft->base_gpu;
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++)
        read_field(draft, key);
    check_rules(draft);
    if (draft->changed)
        draft->changed(draft->context);
}

static void type_values(ws_gpu_draft *draft, const ws_gpu *values)
{
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++)
        FIELD(draft, key)->typed = g_strdup(ws_gpu_get_exactly(values, key).text);
    work_out(draft);
}

ws_gpu_draft *ws_gpu_draft_new(const ws_options *options, const ws_gpu *values, ws_error *error)
{
    g_autoptr(ws_gpu_draft) draft = g_malloc0(sizeof *draft + ws_gpu_key_count * sizeof(field));
    ws_gpu gpu;

    if (!ws_gpu_draft_rebase(draft, options->gpu ? options->gpu : WS_DEFAULT_GPU, error))
        return NULL;
    gpu = values ? *values : draft->base_gpu;
    for (size_t i = 0; !values && i < options->setting_count; i++)
        if (!ws_is_plugin_key(options->settings[i]) &&
            !ws_gpu_set(&gpu, options->settings[i], error))
            return NULL;
    type_values(draft, &gpu);
    return g_steal_pointer(&draft);
}

void ws_gpu_draft_free(ws_gpu_draft *draft)
{
    if (!draft)
        return;
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        g_free(FIELD(draft, key)->typed);
        g_free(FIELD(draft, key)->fault);
    }
    g_free(draft->base);
    g_free(draft);
}

void ws_gpu_draft_watch(ws_gpu_draft *draft, void (*changed)(void *context), void *context)
{
    draft->changed = changed;
    draft->context = context;
}

const char *ws_gpu_draft_base(const ws_gpu_draft *draft)
{
    return draft->base;
}

bool ws_gpu_draft_rebase(ws_gpu_draft *draft, const char *base, ws_error *error)
{
    g_auto(GStrv) shipped = ws_gpu_shipped_names();
    ws_gpu gpu;

    if (!ws_gpu_load(&gpu, base, error))
        return false;

    char *lasting = g_strv_contains((const char **)shipped, base)
                        ? g_strdup(base)
                        : g_canonicalize_filename(base, NULL);
    g_free(draft->base);
    draft->base = lasting;
    draft->base_gpu = gpu;
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++)
        if (!FIELD(draft, key)->changed)
            g_clear_pointer(&FIELD(draft, key)->typed, g_free);
    work_out(draft);
    return true;
}

const char *ws_gpu_draft_text(const ws_gpu_draft *draft, const ws_gpu_key *key)
{
    const field *field = FIELD(draft, key);

    return field->typed ? field->typed : field->base.text;
}

const char *ws_gpu_draft_base_text(const ws_gpu_draft *draft, const ws_gpu_key *key)
{
    return FIELD(draft, key)->base.text;
}

bool ws_gpu_draft_is_changed(const ws_gpu_draft *draft, const ws_gpu_key *key)
{
    return FIELD(draft, key)->changed;
}

const char *ws_gpu_draft_fault(const ws_gpu_draft *draft, const ws_gpu_key *key)
{
    return FIELD(draft, key)->fault;
}

/* The base is possible, so one of the keys of a broken rule has been changed. */
const ws_gpu_key *ws_gpu_draft_faulty_key(const ws_gpu_draft *draft)
{
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++)
        if (FIELD(draft, key)->fault && FIELD(draft, key)->changed)
            return key;
    return NULL;
}

void ws_gpu_draft_type(ws_gpu_draft *draft, const ws_gpu_key *key, const char *text)
{
    char *copy = g_strdup(text);

    g_free(FIELD(draft, key)->typed);
    FIELD(draft, key)->typed = copy;
    work_out(draft);
}

void ws_gpu_draft_scale(ws_gpu_draft *draft, const ws_gpu_key *key, double factor)
{
    double value = g_ascii_strtod(ws_gpu_get_exactly(&draft->gpu, key).text, NULL) * factor;

    value = CLAMP(key->type == WS_KEY_INT ? floor(value) : value, key->least, key->greatest);
    ws_gpu_draft_type(draft, key, ws_gpu_exact_number(value).text);
}

const ws_gpu *ws_gpu_draft_gpu(const ws_gpu_draft *draft)
{
    return &draft->gpu;
}

void ws_gpu_draft_apply(const ws_gpu_draft *draft, ws_options *options)
{
    size_t kept = 0;

    /* The draft has no fields for the settings of plugins. */
    for (size_t i = 0; i < options->setting_count; i++)
        if (ws_is_plugin_key(options->settings[i]))
            options->settings[kept++] = options->settings[i];
        else
            g_free(options->settings[i]);
    options->setting_count = kept;
    g_free(options->gpu);
    options->gpu = g_strdup(draft->base);
    options->settings = g_renew(char *, options->settings, kept + ws_gpu_key_count);
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++)
        if (FIELD(draft, key)->changed)
            options->settings[options->setting_count++] =
                g_strconcat(key->key, "=", ws_gpu_get_exactly(&draft->gpu, key).text, NULL);
}

bool ws_gpu_draft_save(ws_gpu_draft *draft, const char *path, ws_error *error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    ws_gpu gpu = draft->gpu;

    if (strcmp(gpu.name, draft->base_gpu.name) == 0 && strcmp(absolute, draft->base) != 0)
        *gpu.name = '\0';
    return ws_gpu_save(&gpu, &draft->base_gpu, absolute, error) &&
           ws_gpu_draft_rebase(draft, absolute, error);
}
