#include "cli/figures.h"

#include "cli/perfetto.h"
#include "core/base/paths.h"
#include "run/recording_edit.h"
#include "run/replay.h"

typedef struct {
    const ws_recording *recording;
    const ws_recorded_launch *launch; /* null if there is no need */
    ws_stretch stretch;
} close_up;

typedef struct {
    const char *path;
    ws_figure figure;
    bool ready;
    close_up wanted[WS_MOST_SIDES]; /* of the run, and of the baseline */
} job;

/* This comes before any close-up is made, so that no figure depends on those before it. */
static bool prepare(job *job, const ws_figure_request *asked, const ws_figure_run *run,
                    ws_error *error)
{
    ws_figure_side sides[WS_MOST_SIDES];

    if (!asked->view)
        return ws_write_trace(run->recording, &asked->options, job->path, error);
    if (!ws_figure_plan(&job->figure, asked->view, job->path, &asked->options, run->baseline,
                        error) ||
        !ws_figure_aim(&job->figure, run->recording, run->baseline, &asked->options, error))
        return false;
    unsigned count = ws_figure_sides(&job->figure, sides);
    for (unsigned i = 0; i < count; i++) {
        close_up found = { .recording = sides[i].recording };

        if (ws_view_wants_close_up(job->figure.view, found.recording, &sides[i].frame,
                                   &found.launch, &found.stretch))
            job->wanted[found.recording == run->baseline] = found;
    }
    return job->ready = true;
}

static bool is_same(const close_up *a, const close_up *b)
{
    return a->launch == b->launch && a->stretch.start == b->stretch.start &&
           a->stretch.end == b->stretch.end && a->stretch.sm == b->stretch.sm;
}

static void drop(close_up *made)
{
    if (made->launch)
        ws_close_up_clear(&made->recording->launches.items[made->launch->number]->close_up);
    *made = (close_up){ 0 };
}

static void replace(close_up *made, const close_up *wanted, const char *path,
                    const ws_figure_run *run)
{
    ws_error error, note;

    if (is_same(made, wanted))
        return;
    drop(made);
    if (!wanted->launch)
        return;
    const char *obstacle = *run->interrupted
                               ? _("warpscope was interrupted.")
                               : ws_replay_obstacle(wanted->recording, wanted->launch);
    if (!obstacle &&
        ws_replay_close_up_now(wanted->recording, wanted->launch, wanted->stretch, &error)) {
        *made = *wanted;
        return;
    }
    ws_fail_as(&note, WS_CAUSE_NONE, (ws_loc){ .file = path },
               wanted->recording == run->baseline
                   ? _("launch %u of the baseline has only the detail that was recorded. %s")
                   : _("launch %u has only the detail that was recorded. %s"),
               wanted->launch->number + 1, obstacle ? obstacle : error.message);
    run->tell(run->context, &note);
}

void ws_write_figures(const ws_request *request, const ws_figure_run *run)
{
    uint32_t count = request->figures.count;
    g_autofree job *jobs = g_new0(job, count);
    close_up made[WS_MOST_SIDES] = { 0 };
    ws_error error;

    for (uint32_t i = 0; i < count; i++) {
        jobs[i].path = request->figures.items[i].path;
        if (!prepare(&jobs[i], &request->figures.items[i], run, &error))
            run->tell(run->context, &error);
    }
    for (uint32_t i = 0; i < count; i++) {
        for (int side = 0; jobs[i].ready && side < WS_MOST_SIDES; side++)
            replace(&made[side], &jobs[i].wanted[side], jobs[i].path, run);
        if (jobs[i].ready && !ws_figure_write(&jobs[i].figure, &error))
            run->tell(run->context, &error);
    }
    for (int side = 0; side < WS_MOST_SIDES; side++)
        drop(&made[side]);
}

static GStrv command_for(const char *program, const ws_figure_request *figure, const char *path,
                         const char *recording, const char *baseline)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    g_strv_builder_add_many(words, program, "--batch", "--quiet", NULL);
    if (baseline)
        g_strv_builder_add_many(words, "--baseline", baseline, NULL);
    ws_figure_request_spell(figure, path, words);
    g_strv_builder_add_many(words, "--", recording, NULL);
    return g_strv_builder_end(words);
}

/* The last that was said about `path`, or null. */
static char *remark_on(const char *path, GBytes *said)
{
    size_t size;
    const char *bytes = g_bytes_get_data(said, &size);
    g_autofree char *text = g_strndup(size ? bytes : "", size);
    g_autofree char *prefix = g_strconcat(path, ": ", NULL);
    char *found = g_strrstr(text, prefix);

    return found ? g_utf8_make_valid(g_strchomp(found + strlen(prefix)), -1) : NULL;
}

static bool fail_apart(const char *path, const char *remark, GBytes *said, ws_error *error)
{
    size_t size;
    const char *bytes = g_bytes_get_data(said, &size);

    if (remark)
        return ws_fail(error, (ws_loc){ .file = path }, "%s", remark);
    return ws_fail(error, (ws_loc){ .file = path }, _("the figure was not made. %.*s"),
                   (int)(size ? size - 1 : 0), size ? bytes : "");
}

bool ws_write_figure_apart(const ws_figure_request *figure, const char *path, const char *recording,
                           const char *baseline, GCancellable *cancellable, char **note,
                           ws_error *error)
{
    char program[PATH_MAX];
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) said = NULL;

    *note = NULL;
    if (!ws_path(WS_DIR_PROGRAMS, "warpscope", program, error))
        return false;
    g_auto(GStrv) words = command_for(program, figure, path, recording, baseline);
    g_autoptr(GSubprocess) child =
        g_subprocess_newv((const char *const *)words, G_SUBPROCESS_FLAGS_STDERR_PIPE, &failure);

    if (!child || !g_subprocess_communicate(child, NULL, cancellable, NULL, &said, &failure)) {
        if (child) {
            g_subprocess_send_signal(child, SIGTERM);
            g_subprocess_wait(child, NULL, NULL);
        }
        return ws_fail(error, (ws_loc){ .file = path }, "%s", failure->message);
    }
    g_autofree char *remark = remark_on(path, said);
    if (!g_subprocess_get_successful(child))
        return fail_apart(path, remark, said, error);
    *note = g_steal_pointer(&remark);
    return true;
}
