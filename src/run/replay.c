/* Starting a replay: the helper program is a target like any other. */
#include "run/replay.h"

#include <fcntl.h>
#include <inttypes.h>

#include "core/base/gpu_keys.h"
#include "core/base/paths.h"
#include "run/number.h"
#include "run/recording_edit.h"
#include "run/replay_origin.h"
#include "run/replay_start.h"
#include "run/untimed.h"

/* A share with some room to spare, in tens of MB. */
static uint64_t megabytes_for(uint64_t bytes)
{
    return ws_round_up(ws_div_up(bytes + bytes / 4, 1000000), 10);
}

static char *explain(const ws_snapshot_note *note)
{
    ws_number size = ws_format_bytes((double)note->wanted_bytes);

    switch (note->lack) {
    case WS_LACK_TOO_LARGE:
        return g_strdup_printf(_("it would take about %s, more than there was room for; run the "
                                 "program again with --snapshots %" PRIu64 "M"),
                               size.text, megabytes_for(note->wanted_bytes));
    case WS_LACK_LEFT_OUT:
        return g_strdup_printf(
            _("it takes %s, which did not fit the saved recording; run the program "
              "again with a larger --snapshots, such as %" PRIu64 "M"),
            size.text, megabytes_for(note->wanted_bytes + WS_SNAPSHOT_SHARE));
    case WS_LACK_TOO_SLOW:
        return g_strdup(_("following this program's memory would have slowed the run; run it again "
                          "with a size for --snapshots, such as 2G, to take them all the same"));
    case WS_LACK_FILE_FULL:
        return g_strdup(
            _("the run's snapshots had filled their room in the temporary folder; run the "
              "program again with a larger --snapshots, such as 10G, and with TMPDIR on "
              "a disk that has room"));
    case WS_LACK_HOST_FAILED:
        return g_strdup(_("the host ran out of memory or of disk space while taking it; TMPDIR "
                          "chooses the disk"));
    case WS_LACK_OVERLAP:
        return g_strdup(
            _("it overlaps other launches, and gets one only in the run's own recording, "
              "once they have all ended or the run is paused"));
    default:
        return g_strdup(
            _("none were kept of this run; run the program again, without --snapshots 0"));
    }
}

const char *ws_replay_obstacle(const ws_recording *recording, const ws_recorded_launch *launch)
{
    const ws_snapshot *snapshot = ws_snapshot_of(recording, launch->number);

    if (launch->untimed) {
        g_autofree char *reason = ws_explain_untimed(launch);

        return ws_recording_intern((ws_recording *)recording, reason);
    }
    if (recording->gpu.plugins.count)
        return _("a run with plugins keeps no snapshots, since they would lack the plugins' state");
    if (ws_snapshot_is_kept(snapshot))
        return NULL;
    if (recording->snapshots && recording->snapshots->is_damaged)
        return _("the recording's snapshots are damaged; copy it again, or run the program again");

    g_autofree char *cause = explain(snapshot ? &snapshot->note : &(ws_snapshot_note){ 0 });
    g_autofree char *text = g_strdup_printf(_("this launch has no snapshot: %s"), cause);

    return ws_recording_intern((ws_recording *)recording, text);
}

static bool add_option(ws_options *options, const char *name, const char *value, ws_error *error)
{
    g_autofree char *word = g_strconcat(name, "=", value, NULL);
    char *const *words = (char *[]){ word, NULL };

    return ws_options_take(options, &words, NULL, 0, error);
}

/* Every key is set, so that no description has to be found. */
static bool describe_run(ws_options *options, const ws_recording *recording, ws_error *error)
{
    options->functional = recording->functional;
    options->cold = recording->cold;
    options->check_races = recording->check_races;
    options->allow_overruns = recording->allow_overruns;
    options->max_cycles = recording->max_cycles;
    options->snapshot_bytes = 0;
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        g_autofree char *setting =
            g_strconcat(key->key, "=", ws_gpu_get(&recording->gpu, key).text, NULL);

        if (!add_option(options, "--set", setting, error))
            return false;
    }
    return true;
}

static bool ask_for_capture(ws_options *options, const ws_snapshot *snapshot, const char *path,
                            ws_error *error)
{
    g_autofree char *value = g_strdup_printf("%" PRIu64 "=%s", snapshot->note.turn + 1, path);

    return add_option(options, "--capture", value, error);
}

/* A name by which a child can open one of our open files afresh. */
static char *name_of(int file)
{
    g_autofree char *process = g_file_read_link("/proc/self", NULL);

    return g_strdup_printf("/proc/%s/fd/%d", process ? process : "self", file);
}

static void discard(void *context, const char *text)
{
    (void)context, (void)text;
}

static ws_target *start_helper(ws_target_setup setup, int snapshots, int places, uint64_t turn,
                               ws_error *error)
{
    g_autofree char *turn_text = g_strdup_printf("%" PRIu64, turn);
    g_autofree char *snapshots_name = name_of(snapshots), *places_name = name_of(places);
    char helper[PATH_MAX];

    if (!ws_path(WS_DIR_HELPERS, "warpscope-replay", helper, error))
        return NULL;
    setup.command = (char *[]){ helper, snapshots_name, places_name, turn_text, NULL };
    setup.folder = setup.rescue_path = NULL;
    setup.output = setup.output ? setup.output : discard;
    return ws_target_start(&setup, error);
}

/* With its sources as they were during the run. */
static void copy_module(ws_recording *replay, const ws_recorded_module *module)
{
    uint32_t place = ws_recording_add_module(replay, module->name, module->text);

    for (uint32_t i = 0; i < module->sources.count; i++)
        ws_recording_add_source(replay, place, &module->sources.items[i]);
}

/* Nothing has been folded into `replay` yet, since that takes a turn of the main loop. */
static void adopt(ws_recording *replay, const ws_recording *recording,
                  const ws_recorded_launch *launch, ws_replay_origin *origin)
{
    const ws_snapshots *snapshots = recording->snapshots;

    g_strfreev(replay->command);
    replay->command = g_strdupv(recording->command);
    /* The helper's clock is taken to start here, as that of the launch's process did. */
    replay->end = launch->start - ws_snapshot_of(recording, launch->number)->process_start;
    replay->snapshots =
        ws_snapshots_new(fcntl(snapshots->file, F_DUPFD_CLOEXEC, 0), snapshots->share);
    replay->snapshots->origin = origin;
    replay->snapshots->is_foreign = snapshots->is_foreign;
    copy_module(replay, &recording->modules.items[launch->module]);
}

ws_target *ws_replay_start_capturing(const ws_recording *recording,
                                     const ws_recorded_launch *launch, const ws_target_setup *setup,
                                     const char *path, ws_error *error)
{
    const char *obstacle = ws_replay_obstacle(recording, launch);
    ws_target_setup own = *setup;
    ws_replay_origin *origin = NULL;
    ws_target *target = NULL;
    ws_options options;

    if (obstacle) {
        ws_fail(error, WS_NOWHERE, "%s", obstacle);
        return NULL;
    }
    ws_options_init(&options);
    options.threads = setup->options ? setup->options->threads
                                     : CLAMP(recording->host.threads, 1, options.threads);
    own.options = &options;
    if (describe_run(&options, recording, error) &&
        (!path ||
         ask_for_capture(&options, ws_snapshot_of(recording, launch->number), path, error)) &&
        ws_snapshots_unpack(recording->snapshots, error))
        origin = ws_origin_new(recording, launch, error);
    if (origin)
        target = start_helper(own, recording->snapshots->file, ws_origin_places(origin),
                              ws_snapshot_of(recording, launch->number)->note.turn, error);
    if (target)
        adopt((ws_recording *)ws_target_recording(target), recording, launch, origin);
    else
        ws_origin_free(origin);
    ws_options_free(&options);
    return target;
}

ws_target *ws_replay_start(const ws_recording *recording, const ws_recorded_launch *launch,
                           const ws_target_setup *setup, ws_error *error)
{
    return ws_replay_start_capturing(recording, launch, setup, NULL, error);
}
