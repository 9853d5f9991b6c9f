#include "study/files.h"

#include <errno.h>
#include <ftw.h>

#include "run/output.h"
#include "study/json_text.h"

char *ws_path_from(const char *folder, const char *name)
{
    while (g_str_has_prefix(name, "./") && name[2] != '/')
        name += 2;
    if (g_path_is_absolute(name))
        return g_strdup(name);
    return g_build_filename(folder, strcmp(name, ".") == 0 ? NULL : name, NULL);
}

bool ws_fail_storing(const char *path, ws_error *error)
{
    return ws_fail(error, (ws_loc){ .file = path }, _("cannot keep results here: %s"),
                   g_strerror(errno));
}

bool ws_write_text(const char *path, const char *text, ws_error *error)
{
    g_auto(ws_output) output = { 0 };

    if (!ws_output_open(&output, path, error))
        return false;
    fputs(text, output.stream);
    return ws_output_commit(&output, error);
}

bool ws_write_json(const char *path, JsonObject *object, ws_error *error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    ws_append_json_object(text, object, 0);
    return ws_write_text(path, g_string_append_c(text, '\n')->str, error);
}

JsonObject *ws_read_json(const char *path, ws_error *error)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) failure = NULL;

    if (!json_parser_load_from_file(parser, path, &failure)) {
        ws_fail(error, (ws_loc){ .file = failure->domain == G_FILE_ERROR ? NULL : path }, "%s",
                failure->message);
        return NULL;
    }

    JsonNode *root = json_parser_get_root(parser);
    if (root && JSON_NODE_HOLDS_OBJECT(root))
        return json_node_dup_object(root);
    ws_fail(error, (ws_loc){ .file = path }, _("this file is damaged"));
    return NULL;
}

int64_t ws_file_stamp(const char *path)
{
    struct stat file;

    return stat(path, &file) == 0 ? file.st_ctim.tv_sec * 1000000000 + file.st_ctim.tv_nsec : 0;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void ws_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 8 };

    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
