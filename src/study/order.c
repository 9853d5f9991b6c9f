#include "study/order.h"

#include <errno.h>

#include "run/target.h"
#include "study/files.h"

/* Bytes, not strings, since paths and arguments need not be UTF-8. */
#define ORDER_TYPE "(ayayayaayayaayaayaayb)"
#define ORDER_FORMAT "(^ay^ay^ay^aay^ay^aay^aay^aayb)"

static char *copy_text(const char *text)
{
    return g_strdup(text ? text : "");
}

static GStrv copy_words(GStrv words)
{
    return words ? g_strdupv(words) : g_new0(char *, 1);
}

ws_order ws_order_copy(const ws_order *order)
{
    return (ws_order){
        .folder = copy_text(order->folder),
        .place = copy_text(order->place),
        .options = copy_text(order->options),
        .command = copy_words(order->command),
        .input = copy_text(order->input),
        .files = copy_words(order->files),
        .words = copy_words(order->words),
        .outputs = copy_words(order->outputs),
        .records = order->records,
    };
}

void ws_order_clear(ws_order *order)
{
    g_free(order->folder);
    g_free(order->place);
    g_free(order->options);
    g_strfreev(order->command);
    g_free(order->input);
    g_strfreev(order->files);
    g_strfreev(order->words);
    g_strfreev(order->outputs);
    *order = (ws_order){ 0 };
}

bool ws_order_write(const ws_order *order, const char *path, ws_error *error)
{
    g_autoptr(GVariant) packed = g_variant_ref_sink(
        g_variant_new(ORDER_FORMAT, order->folder, order->place, order->options, order->command,
                      order->input, order->files, order->words, order->outputs, order->records));
    g_autofree char *text = g_variant_print(packed, false);

    return ws_write_text(path, text, error);
}

bool ws_order_read(ws_order *order, const char *path, ws_error *error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *text = NULL;

    if (!g_file_get_contents(path, &text, NULL, &failure))
        return ws_fail(error, WS_NOWHERE, "%s", failure->message);

    g_autoptr(GVariant) packed =
        g_variant_parse(G_VARIANT_TYPE(ORDER_TYPE), text, NULL, NULL, &failure);
    if (!packed)
        return ws_fail(error, (ws_loc){ .file = path }, "%s", failure->message);
    g_variant_get(packed, ORDER_FORMAT, &order->folder, &order->place, &order->options,
                  &order->command, &order->input, &order->files, &order->words, &order->outputs,
                  &order->records);
    return true;
}

bool ws_order_options(const ws_order *order, ws_options *options, ws_error *error)
{
    ws_options_init(options);
    return ws_options_parse(options, order->options, error);
}

static bool check_readable(const ws_order *order, const char *name, ws_error *error)
{
    g_autofree char *path = ws_order_path(order, name);

    return access(path, R_OK) == 0 ||
           ws_fail(error, (ws_loc){ .file = path }, "%s", g_strerror(errno));
}

bool ws_order_check(const ws_order *order, ws_error *error)
{
    g_auto(GStrv) command = g_strdupv(order->command);
    g_autofree char *beside = ws_order_path(order, command[0]);
    ws_target_kind kind = ws_target_kind_of(command[0]);

    if (!g_file_test(order->folder, G_FILE_TEST_IS_DIR))
        return ws_fail(error, (ws_loc){ .file = order->folder }, _("there is no such folder"));
    if (kind != WS_TARGET_PROGRAM && kind != WS_TARGET_LAUNCH_FILE)
        return ws_fail(error, (ws_loc){ .file = command[0] },
                       _("this is neither a program nor a launch file"));
    g_free(command[0]);
    command[0] = ws_order_target(order);
    if (!ws_target_check(command, error)) {
        if (!strchr(command[0], '/') && *command[0] && access(beside, X_OK) == 0)
            ws_fail(error, (ws_loc){ .file = command[0] },
                    _("no such program in PATH; did you mean './%s'?"), command[0]);
        return false;
    }
    for (char **name = order->files; name && *name; name++)
        if (!check_readable(order, *name, error))
            return false;
    return !order->input || !*order->input || check_readable(order, order->input, error);
}

char *ws_order_path(const ws_order *order, const char *name)
{
    return ws_path_from(order->folder, name);
}

char *ws_order_target(const ws_order *order)
{
    const char *name = order->command[0];
    bool is_bare = !strchr(name, '/') && ws_target_kind_of(name) == WS_TARGET_PROGRAM;

    return is_bare ? g_strdup(name) : ws_order_path(order, name);
}
