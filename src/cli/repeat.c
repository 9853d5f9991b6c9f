/* The file may be anyone's. Only the options named here are taken from it, and none of them writes
 * a file or loads code. Its command runs only if the user agrees. */
#include "cli/repeat.h"

#include <glib/gstdio.h>

#include "cli/batch.h"
#include "cli/outputs.h"
#include "cli/repeat_study.h"
#include "cli/repeat_verdict.h"
#include "cli/statistics.h"
#include "cli/study_batch.h"
#include "cli/text_table.h"
#include "core/base/gpu_keys.h"
#include "study/files.h"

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

static bool has_plugin(JsonObject *gpu, const char *name)
{
    g_autofree char *key = g_strconcat(WS_PLUGINS_GROUP ".", name, ".hash", NULL);

    return gpu && json_object_has_member(gpu, key);
}

/* --plugin stands in for a file that has moved, in those GPUs that had it. Gives their names. */
static bool keep_named_plugins(ws_options *options, JsonObject *gpu, GPtrArray *names,
                               ws_error *error)
{
    for (size_t i = 0; i < WS_MAX_PLUGINS && options->plugins[i]; i++) {
        ws_plugin_list one = { 0 };

        if (!ws_plugin_list_add_file(&one, options->plugins[i], error))
            return false;

        char *path = g_steal_pointer(&options->plugins[i]);
        if (has_plugin(gpu, one.items->name)) {
            options->plugins[names->len] = path;
            g_ptr_array_add(names, g_strdup(one.items->name));
        } else {
            free(path);
        }
    }
    return true;
}

/* The stored files load only with --allow-plugins. */
static bool take_plugin_files(ws_request *request, JsonObject *origin, ws_error *error)
{
    JsonObject *gpu = ws_json_object_in(origin, "gpu"), *host = ws_json_object_in(origin, "host");
    g_autoptr(GList) keys = host ? json_object_get_members(host) : NULL;
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);

    if (!keep_named_plugins(&request->options, gpu, named, error))
        return false;
    for (const GList *key = keys; key; key = key->next) {
        g_auto(GStrv) parts = g_strsplit(key->data, ".", 0);
        g_autofree char *path = ws_json_text_in(host, key->data);

        if (ws_is_plugin_key(key->data) && has_plugin(gpu, parts[1]) &&
            !g_ptr_array_find_with_equal_func(named, parts[1], g_str_equal, NULL) &&
            !take_option(request, "--set", key->data, path, error))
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

        /* A plugin that was built again has another hash, which the verdict mentions. */
        if (!g_str_has_suffix(key->data, ".hash") &&
            !take_option(request, "--set", key->data, value, error))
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

/* No option that these take is one of the request's own. */
static bool take_simulation(ws_options *options, JsonObject *origin, ws_error *error)
{
    ws_request request = { .options = *options };
    bool ok = take_options(&request, origin, error) && take_plugin_files(&request, origin, error) &&
              take_gpu(&request, ws_json_object_in(origin, "gpu"), error);

    *options = request.options;
    return ok;
}

static bool fail_repeating(const ws_request *request, ws_error *error)
{
    char cause[sizeof error->message];

    ws_error_format(error, cause, sizeof cause);

    g_autofree char *visible = ws_make_visible(cause);
    return ws_fail(error, (ws_loc){ .file = request->repeat }, _("cannot repeat this run: %s"),
                   visible);
}

static bool take_run(ws_request *request, const ws_stored_run *stored, ws_error *error)
{
    JsonObject *origin = stored->origin;

    if (!stored->launches->len)
        ws_fail(error, WS_NOWHERE, _("it has no launch"));
    else if (take_simulation(&request->options, origin, error) &&
             take_sweep(request, origin, error) &&
             (request->command || take_command(request, ws_json_object_in(origin, "host"), error)))
        return ws_request_check(request, error);
    return fail_repeating(request, error);
}

/* Results that are there already would be taken for the new ones. */
static bool check_fresh_results(const ws_request *request, ws_error *error)
{
    g_autofree char *table =
        request->results ? g_build_filename(request->results, WS_STUDY_TABLE, NULL) : NULL;

    return !table || access(table, F_OK) != 0 ||
           ws_fail(error, (ws_loc){ .file = request->results },
                   _("--repeat runs every point anew, and needs a folder without a table"));
}

/* Null on failure. */
static ws_study *take_study(const ws_request *request, JsonObject *origin, const char *folder,
                            ws_error *error)
{
    if (request->command) {
        ws_fail(error, WS_NOWHERE, _("a study is repeated with its own programs; give no target"));
        return NULL;
    }
    if (!ws_request_check_study_options(request, false, error) ||
        (request->stats && !ws_statistics_check_path(request->stats, error)))
        return NULL;

    ws_study *study = ws_study_of_origin(origin, folder, (char **)request->run_words->pdata,
                                         take_simulation, error);
    if (!study)
        fail_repeating(request, error);
    return study;
}

static void show_words(char *const *words)
{
    for (char *const *word = words; *word; word++) {
        bool is_plain =
            **word && !(*word)[strspn(*word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+,-./:=_")];
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_autofree char *visible = ws_make_visible(quoted);

        fprintf(stderr, " %s", visible);
    }
}

static void show_order(const ws_order *order)
{
    fputs("   ", stderr);
    if (strcmp(order->place, ".") != 0) {
        show_words((char *[]){ "cd", order->place, NULL });
        fputs(" &&", stderr);
    }
    show_words(order->command);
    if (*order->input) {
        fputs(" <", stderr);
        show_words((char *[]){ order->input, NULL });
    }
    fputc('\n', stderr);
}

/* `study` may be null. */
static void show_commands(const ws_request *request, const ws_study *study, const char *folder)
{
    g_assert(study || request->command);
    fprintf(stderr, _("warpscope: %s asks to run this, with your rights, in %s:\n"),
            request->repeat, folder);
    if (!study)
        show_order(&(ws_order){ .place = ".", .command = request->command, .input = "" });
    for (uint32_t i = 0; study && i < study->points.count; i += ws_study_stride(study, 0))
        show_order(&study->points.items[i].order);
}

static bool get_consent(const ws_request *request, const ws_study *study, const char *folder,
                        ws_error *error)
{
    g_autofree char *answer = NULL;

    show_commands(request, study, folder);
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

static int run_and_compare(const ws_request *request, ws_study *study, const ws_stored_run *stored)
{
    g_auto(ws_stored_run) again = { 0 };
    ino_t earlier = identify(request->stats);
    int status = study ? ws_run_given_study(request, study) : ws_run_batch(request);
    ws_error error;

    if (identify(request->stats) == earlier)
        return status; /* it has said why there are no results */
    if (!ws_stored_run_read(&again, request->stats, &error))
        return ws_complain(&error);

    bool is_same = ws_print_verdict(request->repeat, stored, &again, status);
    /* A study's table has the status of each point, so that points which fail alike are the same.
     */
    if (study && is_same && status == ws_study_exit_status(study))
        return 0;
    if (status > WS_EXIT_SIGNAL || status == WS_EXIT_BAD_INPUT)
        return status;
    return is_same ? 0 : WS_EXIT_FAULT;
}

/* A study file stands for its table. Gives the folder that commands start from, to be freed. */
static char *find_stored(ws_request *request)
{
    g_autofree char *current = g_get_current_dir();

    if (ws_target_kind_of(request->repeat) != WS_TARGET_STUDY)
        return g_steal_pointer(&current);

    g_autofree char *file = request->repeat, *beside = g_path_get_dirname(file);
    g_autofree char *results = ws_study_results_of(file);
    request->repeat = g_build_filename(results, WS_STUDY_TABLE, NULL);
    return ws_path_from(current, beside);
}

int ws_repeat(ws_request *request)
{
    g_auto(ws_stored_run) stored = { 0 };
    g_autofree char *folder = find_stored(request);
    g_autoptr(ws_study) study = NULL;
    bool is_users_command = request->command, keeps_statistics = request->stats;
    ws_error error;

    if (ws_request_shapes_run(request) || request->options.max_arch) {
        ws_fail(&error, WS_NOWHERE,
                _("--repeat takes the GPU and the options of the simulation from its file; to "
                  "compare with other settings, use --baseline"));
        return ws_complain(&error);
    }
    if (!ws_stored_run_read(&stored, request->repeat, &error) ||
        !check_fresh_results(request, &error))
        return ws_complain(&error);

    bool is_study = ws_json_object_in(stored.origin, "study");
    /* A study's two formats differ in the points that have no launch. */
    const char *pattern = is_study && g_str_has_suffix(request->repeat, ".json")
                              ? "warpscope-XXXXXX.json"
                              : "warpscope-XXXXXX.csv";
    if (is_study && keeps_statistics && !g_str_has_suffix(request->stats, strchr(pattern, '.'))) {
        ws_fail(&error, (ws_loc){ .file = request->stats },
                _("a study is compared with statistics of the same format"));
        return ws_complain(&error);
    }
    if (!(is_study ? !!(study = take_study(request, stored.origin, folder, &error))
                   : take_run(request, &stored, &error)) ||
        (!is_users_command && !get_consent(request, study, folder, &error)) ||
        (!keeps_statistics && !(request->stats = ws_make_temporary(pattern, &error))))
        return ws_complain(&error);

    int status = run_and_compare(request, study, &stored);
    if (!keeps_statistics)
        g_unlink(request->stats);
    return status;
}
