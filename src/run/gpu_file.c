#include "run/gpu_file.h"

#include <float.h>

#include "core/base/paths.h"
#include "core/base/real_text.h"
#include "run/output.h"

enum { INDENT = 4 };

ws_gpu_value ws_gpu_exact_number(double number)
{
    ws_gpu_value value;

    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        char format[8];

        g_snprintf(format, sizeof format, "%%.%dg", digits);
        g_ascii_formatd(value.text, sizeof value.text, format, number);
        if (g_ascii_strtod(value.text, NULL) == number)
            break;
    }
    return value;
}

ws_gpu_value ws_gpu_get_exactly(const ws_gpu *gpu, const ws_gpu_key *key)
{
    return key->type == WS_KEY_REAL ? ws_gpu_exact_number(G_STRUCT_MEMBER(double, gpu, key->offset))
                                    : ws_gpu_get(gpu, key);
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

char **ws_gpu_shipped_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    char folder[PATH_MAX];
    ws_error error;
    g_autoptr(GDir) files =
        ws_path(WS_DIR_DATA, "gpus", folder, &error) ? g_dir_open(folder, 0, NULL) : NULL;

    for (const char *name; files && (name = g_dir_read_name(files));)
        if (g_str_has_suffix(name, WS_GPU_EXTENSION))
            g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(WS_GPU_EXTENSION)));
    g_ptr_array_sort(names, by_name);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

static void write_value(FILE *stream, const ws_gpu_key *key, const char *value)
{
    if (key->type != WS_KEY_TEXT) {
        fputs(value, stream);
        return;
    }
    fputc('"', stream);
    for (; *value; value++)
        fprintf(stream, "%s%c", strchr("\"\\", *value) ? "\\" : "", *value);
    fputc('"', stream);
}

static void write_key(FILE *stream, const ws_gpu_key *key, const ws_gpu *gpu, const ws_gpu *origin)
{
    ws_gpu_value value = ws_gpu_get_exactly(gpu, key), before = ws_gpu_get_exactly(origin, key);
    const char *dot = strrchr(key->key, '.');

    fprintf(stream, "%s = ", dot ? dot + 1 : key->key);
    write_value(stream, key, value.text);
    fputc(';', stream);
    if (strcmp(value.text, before.text) != 0)
        fprintf(stream, " # %s: %s", origin->name, before.text);
    fputc('\n', stream);
}

/* Writes the keys that start with `group`, which is empty or ends with a dot. */
static void write_group(FILE *stream, const char *group, int indent, const ws_gpu *gpu,
                        const ws_gpu *origin)
{
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        if (!g_str_has_prefix(key->key, group) || !*ws_gpu_get(gpu, key).text)
            continue;
        const char *rest = key->key + strlen(group), *dot = strchr(rest, '.');
        g_autofree char *inner = dot ? g_strndup(key->key, dot + 1 - key->key) : NULL;

        if (!inner) {
            fprintf(stream, "%*s", indent, "");
            write_key(stream, key, gpu, origin);
        } else if (g_hash_table_add(written, g_strdup(inner))) {
            fprintf(stream, "%s%*s%.*s = {\n", indent ? "" : "\n", indent, "", (int)(dot - rest),
                    rest);
            write_group(stream, inner, indent + INDENT, gpu, origin);
            fprintf(stream, "%*s};\n", indent, "");
        }
    }
}

static void write_plugins(FILE *stream, const ws_plugin_list *plugins)
{
    const ws_gpu_key text = { .type = WS_KEY_TEXT }, real = { .type = WS_KEY_REAL };

    fputs("\n" WS_PLUGINS_GROUP " = {\n", stream);
    for (const ws_named_plugin *plugin = plugins->items; plugin < plugins->items + plugins->count;
         plugin++) {
        fprintf(stream, "%*s%s = { file = ", INDENT, "", plugin->name);
        write_value(stream, &text, plugin->file);
        for (uint32_t i = 0; i < plugin->setting_count; i++) {
            fprintf(stream, "; %s = ", plugin->setting_names[i]);
            write_value(stream, &real, ws_real_format(plugin->settings[i]).text);
        }
        fputs("; };\n", stream);
    }
    fputs("};\n", stream);
}

/* Links are followed, in the folder's path and in the file's own name. */
static bool is_among_shipped(const char *path)
{
    g_autofree char *file = realpath(path, NULL), *folder = g_path_get_dirname(file ? file : path);
    g_autofree char *real_folder = realpath(folder, NULL);
    char shipped[PATH_MAX];
    ws_error error;
    g_autofree char *real_shipped =
        ws_path(WS_DIR_DATA, "gpus", shipped, &error) ? realpath(shipped, NULL) : NULL;

    return real_folder && g_strcmp0(real_folder, real_shipped) == 0;
}

bool ws_gpu_save(const ws_gpu *gpu, const ws_gpu *origin, const char *path, ws_error *error)
{
    g_auto(ws_output) output = { 0 };

    if (is_among_shipped(path))
        return ws_fail(error, (ws_loc){ .file = path },
                       _("the descriptions that come with warpscope stay as they are; save yours "
                         "in another folder"));
    if (!ws_output_open(&output, path, error))
        return false;
    fprintf(output.stream, "format = %d;\n\n", WS_GPU_FORMAT);
    write_group(output.stream, "", 0, gpu, origin);
    if (gpu->plugins.count)
        write_plugins(output.stream, &gpu->plugins);
    return ws_output_commit(&output, error);
}
