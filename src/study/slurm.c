/* Each array has a name of its own, and a file NAME.tasks with its tasks' fingerprints from before
 * it is submitted until it has left the queue. So whoever comes next finds it by asking squeue. */
#include "study/slurm.h"

#include <errno.h>
#include <gio/gio.h>

#include "core/base/paths.h"
#include "study/files.h"

#define TASKS_ENDING ".tasks"

enum { FIRST_PAUSE_MS = 250, LONGEST_PAUSE_MS = 20000, MOST_SILENCES = 20 };

typedef struct {
    char *name;
    GStrv fingerprints;
} job_array;

typedef struct {
    const ws_study *study;
    char *folder;
    WS_LIST(job_array) arrays;
    /* As squeue last told: */
    GHashTable *queued;  /* fingerprints */
    GHashTable *numbers; /* by their arrays' names */
    unsigned running;
} cluster;

bool ws_slurm_add_option(GPtrArray *options, const char *pair, ws_error *error)
{
    static const char *const ours[] = { "array", "job-name", "wrap",      "wait", "clusters",
                                        "chdir", "parsable", "test-only", NULL };
    const char *start = pair + strspn(pair, "-"), *value = strchrnul(start, '=');
    g_autofree char *key = g_strdelimit(g_strndup(start, value - start), "_", '-');

    if (!*key || g_strv_contains(ours, key))
        return ws_fail(error, WS_NOWHERE, _("'%s' cannot be passed on to sbatch"), pair);
    g_ptr_array_add(options,
                    g_strconcat("--", strcmp(key, "memory") == 0 ? "mem" : key, value, NULL));
    return true;
}

/* Gives what it printed, to be freed; null on failure. */
static char *ask(const char *const *command, ws_error *error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *output = NULL, *complaint = NULL;
    g_auto(GStrv) environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    int status;

    /* Such as SQUEUE_STATES and SQUEUE_PARTITION would hide tasks. */
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || strcmp(*name, "SBATCH_WAIT") == 0)
            environment = g_environ_unsetenv(environment, *name);
    if (!g_spawn_sync(NULL, (char **)command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaint, &status, &failure))
        ws_fail(error, WS_NOWHERE, _("Slurm's %s cannot be run: %s"), command[0], failure->message);
    else if (!g_spawn_check_wait_status(status, &failure))
        ws_fail(error, WS_NOWHERE, _("Slurm's %s failed: %s"), command[0],
                *g_strstrip(complaint) ? complaint : failure->message);
    else
        return g_steal_pointer(&output);
    return NULL;
}

static char *path_of(const cluster *cluster, const char *name, const char *ending)
{
    return g_strconcat(cluster->folder, "/", name, ending, NULL);
}

static void cluster_clear(cluster *cluster)
{
    for (uint32_t i = 0; i < cluster->arrays.count; i++) {
        g_free(cluster->arrays.items[i].name);
        g_strfreev(cluster->arrays.items[i].fingerprints);
    }
    g_free(cluster->arrays.items);
    g_hash_table_unref(cluster->queued);
    g_hash_table_unref(cluster->numbers);
    g_free(cluster->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cluster, cluster_clear)

static cluster find_arrays(const ws_study *study)
{
    cluster found = {
        .study = study,
        .folder = g_build_filename(study->results, WS_STUDY_SLURM, NULL),
        .queued = g_hash_table_new(g_str_hash, g_str_equal),
        .numbers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
    };
    g_autoptr(GDir) listing = g_dir_open(found.folder, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = path_of(&found, name, ""), *text = NULL;

        if (g_str_has_suffix(name, TASKS_ENDING) && g_file_get_contents(path, &text, NULL, NULL))
            *WS_APPEND(&found.arrays) =
                (job_array){ g_strndup(name, strlen(name) - strlen(TASKS_ENDING)),
                             g_strsplit(text, "\n", -1) };
    }
    return found;
}

/* `fields` are the array's number and name, and the task's index and state. */
static void note_task(cluster *cluster, char *const *fields)
{
    for (uint32_t i = 0; i < cluster->arrays.count; i++) {
        const job_array *array = &cluster->arrays.items[i];
        guint64 index;

        if (strcmp(fields[1], array->name) != 0 ||
            !g_ascii_string_to_unsigned(fields[2], 10, 0, UINT32_MAX, &index, NULL) ||
            index >= g_strv_length(array->fingerprints))
            continue;
        g_hash_table_add(cluster->queued, array->fingerprints[index]);
        g_hash_table_insert(cluster->numbers, array->name, g_strdup(fields[0]));
        cluster->running += strcmp(fields[3], "RUNNING") == 0;
    }
}

static bool look_at_queue(cluster *cluster, ws_error *error)
{
    g_autofree char *answer =
        cluster->arrays.count ? ask((const char *[]){ "squeue", "--me", "--all", "--array",
                                                      "--noheader", "--format=%F %j %K %T", NULL },
                                    error)
                              : g_strdup("");

    if (!answer)
        return false;
    g_hash_table_remove_all(cluster->queued);
    g_hash_table_remove_all(cluster->numbers);
    cluster->running = 0;

    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", -1);

        if (g_strv_length(fields) == 4)
            note_task(cluster, fields);
    }
    for (uint32_t i = 0; i < cluster->arrays.count; i++) {
        g_autofree char *tasks = path_of(cluster, cluster->arrays.items[i].name, TASKS_ENDING);

        if (!g_hash_table_contains(cluster->numbers, cluster->arrays.items[i].name))
            remove(tasks);
    }
    return true;
}

static char *list_numbers(const cluster *cluster)
{
    GString *list = g_string_new(NULL);

    for (uint32_t i = 0; i < cluster->arrays.count; i++) {
        const char *number = g_hash_table_lookup(cluster->numbers, cluster->arrays.items[i].name);

        if (number)
            g_string_append_printf(list, "%s%s", list->len ? " " : "", number);
    }
    return g_string_free(list, false);
}

bool ws_slurm_check_idle(const ws_study *study, ws_error *error)
{
    g_auto(cluster) cluster = find_arrays(study);

    /* The results may have been copied to a host with no Slurm. */
    if (!look_at_queue(&cluster, error) || !g_hash_table_size(cluster.queued))
        return true;

    g_autofree char *numbers = list_numbers(&cluster);
    return ws_fail(error, WS_NOWHERE,
                   _("Slurm still has points of this study; add --slurm to wait for them, or end "
                     "them with: scancel %s"),
                   numbers);
}

/* The lesser of MaxArraySize, which bounds the indices, and max_array_tasks. */
static bool find_array_limit(unsigned *limit, ws_error *error)
{
    g_autofree char *settings = ask((const char *[]){ "scontrol", "show", "config", NULL }, error);
    g_autoptr(GRegex) pattern = g_regex_new("(?:^MaxArraySize *= *|\\bmax_array_tasks=)(\\d+)",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!settings)
        return false;
    *limit = WS_MOST_POINTS;
    for (g_regex_match(pattern, settings, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);

        *limit = MIN(*limit, g_ascii_strtoull(number, NULL, 10));
    }
    return *limit || ws_fail(error, WS_NOWHERE, _("this cluster does not allow job arrays"));
}

/* Nothing of the user's is in it but one quoted path. */
static bool write_script(const cluster *cluster, const char *path, const job_array *array,
                         ws_error *error)
{
    char program[PATH_MAX];

    if (!ws_path(WS_DIR_HELPERS, "warpscope-task", program, error))
        return false;

    g_autofree char *task = g_shell_quote(program);
    g_autofree char *results = g_shell_quote(cluster->study->results);
    g_autofree char *points = g_strjoinv(" \\\n    ", array->fingerprints);
    g_autofree char *script = g_strdup_printf("#!/bin/sh\n"
                                              "set -- %s\n"
                                              "shift \"$SLURM_ARRAY_TASK_ID\"\n"
                                              "exec %s %s \"$1\" \"${SLURM_CPUS_PER_TASK:-1}\"\n",
                                              points, task, results);
    return ws_write_text(path, script, error);
}

/* Slurm takes the whole path for a pattern, in which there is no way to spell a backslash. */
static char *spell_log(const cluster *cluster)
{
    GString *folder = g_string_new(cluster->folder);

    g_string_replace(folder, "%", "%%", 0);
    g_string_append(folder, "/%A_%a.log");
    return g_string_free(strchr(folder->str, '\\') ? g_string_assign(folder, "/dev/null") : folder,
                         false);
}

static GStrv spell_submission(const ws_sitting *sitting, const cluster *cluster,
                              const job_array *array, const char *script)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *threads = g_strdup_printf("--cpus-per-task=%u", sitting->threads);
    g_autofree char *range = g_strdup_printf(sitting->jobs ? "0-%u%%%u" : "0-%u",
                                             g_strv_length(array->fingerprints) - 1, sitting->jobs);
    g_autofree char *log = spell_log(cluster);

    g_strv_builder_add_many(words, "sbatch", "--output", log, "--open-mode=append", "--requeue",
                            NULL);
    for (guint i = 0; i < sitting->study->sbatch->len; i++)
        g_strv_builder_add(words, sitting->study->sbatch->pdata[i]);
    if (sitting->threads)
        g_strv_builder_add(words, threads);
    g_strv_builder_add_many(words, "--parsable", "--job-name", array->name, "--chdir",
                            cluster->folder, "--array", range, script, NULL);
    return g_strv_builder_end(words);
}

static bool submit(const ws_sitting *sitting, cluster *cluster, ws_job *const *jobs, guint count,
                   ws_error *error)
{
    job_array *array = WS_APPEND(&cluster->arrays);

    array->name = g_strdup_printf("warpscope-%08x%04x", g_random_int(), g_random_int() & 0xffff);
    array->fingerprints = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        array->fingerprints[i] = g_strdup(jobs[i]->fingerprint);
        if (!ws_store_order(sitting, jobs[i], error))
            return false;
    }

    g_autofree char *script = path_of(cluster, array->name, ".sh");
    g_autofree char *tasks = path_of(cluster, array->name, TASKS_ENDING);
    g_autofree char *list = g_strjoinv("\n", array->fingerprints);
    g_auto(GStrv) words = spell_submission(sitting, cluster, array, script);
    if (!write_script(cluster, script, array, error) || !ws_write_text(tasks, list, error))
        return false;

    char *number = ask((const char *const *)words, error);
    if (!number) {
        remove(script);
        return false;
    }
    number[strspn(number, G_CSET_DIGITS)] = '\0';
    g_hash_table_insert(cluster->numbers, array->name, number);
    for (guint i = 0; i < count; i++)
        g_hash_table_add(cluster->queued, array->fingerprints[i]);
    ws_sitting_say(sitting,
                   PLURAL_("Slurm's job %s has %u point", "Slurm's job %s has %u points", count),
                   number, count);
    return true;
}

typedef struct {
    GPtrArray *unsent, *sent; /* jobs */
    unsigned array_limit;
    guint refused_at; /* no more are submitted while so many tasks are queued */
} backlog;

/* A cluster may limit the jobs that a user has queued, and does not tell the limit. Then the arrays
 * get smaller, and the rest wait for a shorter queue. They wait under --jobs too, which Slurm
 * applies to each array by itself. */
static bool submit_more(const ws_sitting *sitting, cluster *cluster, backlog *backlog,
                        ws_error *error)
{
    while (backlog->unsent->len && !ws_signals_poll(sitting->signals)) {
        guint queued = g_hash_table_size(cluster->queued);
        guint count = MIN(backlog->unsent->len, backlog->array_limit);

        if (queued >= backlog->refused_at || (queued && sitting->jobs))
            break;
        if (!submit(sitting, cluster, (ws_job **)backlog->unsent->pdata, count, error)) {
            if (!queued && count == 1)
                return false;
            if (queued)
                backlog->refused_at = (queued + 1) / 2;
            else
                backlog->array_limit = count / 2;
            continue;
        }
        for (guint i = 0; i < count; i++)
            g_ptr_array_add(backlog->sent, backlog->unsent->pdata[i]);
        g_ptr_array_remove_range(backlog->unsent, 0, count);
    }
    return true;
}

static void collect_ended(const ws_sitting *sitting, const cluster *cluster, GPtrArray *sent)
{
    guint kept = 0;

    for (guint i = 0; i < sent->len; i++) {
        ws_job *job = sent->pdata[i];

        if (g_hash_table_contains(cluster->queued, job->fingerprint))
            sent->pdata[kept++] = job;
        else
            ws_store_collect(sitting, job);
    }
    g_ptr_array_set_size(sent, (int)kept);
    sitting->progressed(sitting->context, cluster->running);
}

/* It asks ever more rarely, for the sake of the controller, and bears with one that is away. */
static bool follow(const ws_sitting *sitting, cluster *cluster, backlog *backlog, ws_error *error)
{
    unsigned pause = FIRST_PAUSE_MS, silences = 0;

    while (backlog->sent->len || backlog->unsent->len) {
        if (!submit_more(sitting, cluster, backlog, error))
            return false;
        ws_signals_sleep(sitting->signals, pause);
        if (sitting->signals->latest)
            break;
        pause = MIN(pause + pause / 8, LONGEST_PAUSE_MS);
        silences = look_at_queue(cluster, error) ? 0 : silences + 1;
        if (silences == MOST_SILENCES)
            return false;
        collect_ended(sitting, cluster, backlog->sent);
    }
    return true;
}

static bool has_cut_short(const ws_study *study)
{
    for (guint i = 0; i < study->jobs->len; i++) {
        const ws_job *job = study->jobs->pdata[i];

        if (job->is_over && (!job->result || !job->result->is_final))
            return true;
    }
    return false;
}

bool ws_run_on_slurm(const ws_sitting *sitting, ws_error *error)
{
    const ws_study *study = sitting->study;
    g_auto(cluster) cluster = find_arrays(study);
    g_autoptr(GPtrArray) unsent = g_ptr_array_new(), sent = g_ptr_array_new();
    backlog backlog = { unsent, sent, .refused_at = G_MAXUINT };

    if (g_mkdir_with_parents(cluster.folder, 0777) != 0)
        return ws_fail_storing(cluster.folder, error);
    if (!look_at_queue(&cluster, error) || !find_array_limit(&backlog.array_limit, error))
        return false;
    for (guint i = 0; i < study->jobs->len; i++) {
        ws_job *job = study->jobs->pdata[i];

        if (job->is_over)
            continue;
        if (g_hash_table_contains(cluster.queued, job->fingerprint))
            g_ptr_array_add(sent, job);
        /* Its task may have ended between the reading of the results and that of the queue. */
        else if (ws_store_has_result(sitting, job))
            ws_store_collect(sitting, job);
        else
            g_ptr_array_add(unsent, job);
    }
    if (sent->len)
        ws_sitting_say(sitting, _("points that Slurm has already: %u"), sent->len);

    bool ok = follow(sitting, &cluster, &backlog, error);
    g_autofree char *numbers = list_numbers(&cluster);
    if (*numbers)
        ws_sitting_say(sitting,
                       _("Slurm goes on with the points that it has; end them with: "
                         "scancel %s"),
                       numbers);
    else if (ok)
        ws_store_tidy(study);
    if (has_cut_short(study))
        ws_sitting_say(sitting, _("Slurm's logs of the tasks that ended early are in %s"),
                       cluster.folder);
    return ok;
}
