/* The file may be anyone's. Only the options named here are taken from it, and none of them writes
 * a file or loads code. Its command runs only if the user agrees. */
#include "cli/repeat.h"

#include <glib/gstdio.h>

#include "cli/batch.h"
#include "cli/outputs.h"
#include "cli/repeat_verdict.h"
#include "cli/text_table.h"
#include "core/base/gpu_keys.h"

static const struct {
    const char *member, *option;
    bool is_flag;
} stored_options[] = {
    { "mode", "--mode", false },
    { "cold", "--cold", true },
    { "max_cycles", "--max-cycles", false },
    { "time", "--time", false },
    { "sample", "--sample", true },
    { "max_arch", "--max-arch", false },
    { "check", "--check", false },
    { "allow_overruns", "--allow-overruns", true },
};

/* `key` and `value` may be null. */
static bool take_option(ws_request *request, const char *option, const char *key, const char *value,
                        ws_error *error)
{
    g_autofree char *word =
        key ? g_strjoin("=", option, key, value, NULL) : g_strjoin("=", option, value, NULL);
    char *const *words = (char *[]){ word, NULL };

    return ws_options_take(&request->options, &words, ws_request_table, ws_request_option_count,
                           error);
}

static bool take_options(ws_request *request, JsonObject *origin, ws_error *error)
{
    for (size_t i = 0; i < WS_COUNT(stored_options); i++) {
        g_autofree char *value = ws_json_text_in(origin, stored_options[i].member);
        bool is_flag = stored_options[i].is_flag;

        if (value && (!is_flag || g_str_equal(value, "true")) &&
            !take_option(request, stored_options[i].option, NULL, is_flag ? NULL : value, error))
            return false;
    }
    return true;
}

/* Every key is set, so that it does not matter what became of the description. */
static bool take_gpu(ws_request *request, JsonObject *gpu, ws_error *error)
{
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        if (gpu && json_object_has_member(gpu, key->key))
            continue;
        if (!ws_gpu_default(key))
            return ws_fail(error, WS_NOWHERE, _("its GPU lacks '%s'"), key->key);
        if (!take_option(request, "--set", key->key, ws_gpu_default(key), error))
            return false;
    }

    g_autoptr(GList) keys = json_object_get_members(gpu);
    for (const GList *key = keys; key; key = key->next) {
        g_autofree char *value = ws_json_text_in(gpu, key->data);

        if (!take_option(request, "--set", key->data, value, error))
            return false;
    }
    return ws_options_load_gpu(&request->options, &(ws_gpu){ 0 }, error);
}

static bool take_sweep(ws_request *request, JsonObject *origin, ws_error *error)
{
    JsonObject *swept = ws_json_object_in(origin, "swept");
    g_autoptr(GList) keys = swept ? json_object_get_members(swept) : NULL;

    if (!swept && json_object_has_member(origin, "sweep"))
        return ws_fail(error, WS_NOWHERE, _("it is a sweep, but does not list the swept values"));
    for (const GList *key = keys; key; key = key->next) {
        g_auto(GStrv) values = ws_json_words_in(swept, key->data);
        g_autofree char *list = values ? g_strjoinv(",", values) : NULL;

        if (!take_option(request, "--sweep", key->data, list, error))
            return false;
    }
    return true;
}

static bool take_command(ws_request *request, JsonObject *host, ws_error *error)
{
    g_autofree char *substitute = ws_json_text_in(host, "substitute");
    g_autofree char *folder = ws_json_text_in(host, "folder");
    ws_error missing;

    request->command = ws_json_words_in(host, "command");
    if (!request->command)
        return ws_fail(error, WS_NOWHERE, _("it names no target"));
    if (ws_target_check(request->command, &missing))
        return !substitute || request->options.substitute ||
               take_option(request, "--substitute", NULL, substitute, error);
    *error = missing;
    if (folder && *folder)
        ws_error_append(error, _("; it was run in %s"), folder);
    ws_error_append(error, _("; change to its folder, or give the target after the options"));
    return false;
}

static bool take_run(ws_request *request, const ws_stored_run *stored, ws_error *error)
{
    JsonObject *origin = stored->origin;
    char cause[sizeof error->message];

    if (!stored->launches->len)
        ws_fail(error, WS_NOWHERE, _("it has no launch"));
    else if (take_options(request, origin, error) &&
             take_gpu(request, ws_json_object_in(origin, "gpu"), error) &&
             take_sweep(request, origin, error) &&
             (request->command || take_command(request, ws_json_object_in(origin, "host"), error)))
        return true;
    ws_error_format(error, cause, sizeof cause);

    g_autofree char *visible = ws_make_visible(cause);
    return ws_fail(error, (ws_loc){ .file = request->repeat }, _("cannot repeat this run: %s"),
                   visible);
}

static void show_command(const ws_request *request)
{
    g_autofree char *folder = g_get_current_dir();

    fprintf(stderr, _("warpscope: %s asks to run this, with your rights, in %s:\n"),
            request->repeat, folder);
    fputs("   ", stderr);
    for (char **word = request->command; *word; word++) {
        bool is_plain =
            **word && !(*word)[strspn(*word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+,-./:=_")];
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_autofree char *visible = ws_make_visible(quoted);

        fprintf(stderr, " %s", visible);
    }
    fputc('\n', stderr);
}

static bool get_consent(const ws_request *request, ws_error *error)
{
    g_autofree char *answer = NULL;

    show_command(request);
    if (request->trust)
        return true;
    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return ws_fail(error, WS_NOWHERE,
                       _("nothing was run, since there is no terminal to ask on; if you want that "
                         "command run, add --trust, or give it after the options"));
    /* TRANSLATORS: keep y and N; they are understood in every language. */
    fputs(_("Run it? [y/N] "), stderr);
    return (getline(&answer, &(size_t){ 0 }, stdin) > 0 &&
            (g_ascii_tolower(*answer) == 'y' || rpmatch(answer) == 1)) ||
           ws_fail(error, WS_NOWHERE, _("nothing was run"));
}

/* Statistics take their place by a rename, so new ones are another file. 0 if there is none. */
static ino_t identify(const char *path)
{
    GStatBuf file;

    return g_stat(path, &file) == 0 ? file.st_ino : 0;
}

static int run_and_compare(const ws_request *request, const ws_stored_run *stored)
{
    g_auto(ws_stored_run) again = { 0 };
    ino_t earlier = identify(request->stats);
    int status = ws_run_batch(request);
    ws_error error;

    if (identify(request->stats) == earlier)
        return status; /* it has said why there are no results */
    if (!ws_stored_run_read(&again, request->stats, &error))
        return ws_complain(&error);

    bool is_same = ws_print_verdict(request->repeat, stored, &again, status);
    if (status > WS_EXIT_SIGNAL || status == WS_EXIT_BAD_INPUT)
        return status;
    return is_same ? 0 : WS_EXIT_FAULT;
}

int ws_repeat(ws_request *request)
{
    g_auto(ws_stored_run) stored = { 0 };
    bool is_users_command = request->command, keeps_statistics = request->stats;
    ws_error error;

    if (ws_request_shapes_run(request) || request->options.max_arch) {
        ws_fail(&error, WS_NOWHERE,
                _("--repeat takes the GPU and the options of the simulation from its file; to "
                  "compare with other settings, use --baseline"));
        return ws_complain(&error);
    }
    if (!ws_stored_run_read(&stored, request->repeat, &error) ||
        !take_run(request, &stored, &error) || !ws_request_check(request, &error) ||
        (!is_users_command && !get_consent(request, &error)) ||
        (!keeps_statistics &&
         !(request->stats = ws_make_temporary("warpscope-XXXXXX.csv", &error))))
        return ws_complain(&error);

    int status = run_and_compare(request, &stored);
    if (!keeps_statistics)
        g_unlink(request->stats);
    return status;
}
