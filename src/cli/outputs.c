#include "cli/outputs.h"

#include <glib/gstdio.h>

#include "cli/figures.h"
#include "cli/statistics.h"

bool ws_has_results(const ws_recording *recording)
{
    return !recording->has_lost_events &&
           (recording->launches.count || recording->exit_status != WS_EXIT_BAD_INPUT);
}

char *ws_make_temporary(const char *pattern, ws_error *error)
{
    g_autoptr(GError) failure = NULL;
    char *path = NULL;
    int file = g_file_open_tmp(pattern, &path, &failure);

    if (file < 0) {
        ws_fail(error, WS_NOWHERE, "%s", failure->message);
        return NULL;
    }
    g_close(file, NULL);
    return path;
}

char *ws_save_temporary(const ws_recording *recording, ws_error *error)
{
    g_autofree char *path = ws_make_temporary("warpscope-XXXXXX.wsr", error);

    if (!path)
        return NULL;
    if (ws_recording_save(recording, path, error))
        return g_steal_pointer(&path);
    g_unlink(path);
    return NULL;
}

/* The window's close-ups must not show in them, nor theirs in the window. */
static bool write_figures(const ws_request *request, const ws_recording *recording, ws_error *error)
{
    g_autofree char *saved = ws_save_temporary(recording, error);
    bool ok = saved;
    ws_error later;

    for (uint32_t i = 0; saved && i < request->figures.count; i++) {
        const ws_figure_request *figure = &request->figures.items[i];
        g_autofree char *note = NULL;

        ok &= ws_write_figure_apart(figure, figure->path, saved, request->baseline, NULL, &note,
                                    ok ? error : &later);
    }
    if (saved)
        g_unlink(saved);
    return ok;
}

bool ws_request_write_outputs(const ws_request *request, const ws_recording *recording,
                              ws_error *error)
{
    ws_error later;

    if (!ws_has_results(recording))
        return true;

    bool ok = ws_write_statistics(request, recording, error);
    if (request->record)
        ok &= ws_recording_save(recording, request->record, ok ? error : &later);
    if (request->figures.count)
        ok &= write_figures(request, recording, ok ? error : &later);
    return ok;
}
