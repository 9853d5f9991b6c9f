#include "run/signals.h"

#include <glib-unix.h>

#include "run/target.h"

static gboolean on_signal(void *data)
{
    const struct ws_signal_watch *watch = data;
    ws_signals *signals = watch->owner;

    signals->latest = watch->number;
    if (signals->heard)
        signals->heard(signals->context, watch->number);
    return G_SOURCE_CONTINUE;
}

void ws_signals_listen(ws_signals *signals)
{
    static const int numbers[WS_COUNT(signals->watches)] = { SIGINT, SIGTERM, SIGHUP };

    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < WS_COUNT(numbers); i++) {
        struct ws_signal_watch *watch = &signals->watches[i];

        *watch = (struct ws_signal_watch){ signals, numbers[i], 0 };
        if (ws_heeds_signal(watch->number))
            watch->source = g_unix_signal_add(watch->number, on_signal, watch);
    }
}

void ws_signals_clear(ws_signals *signals)
{
    for (size_t i = 0; i < WS_COUNT(signals->watches); i++)
        g_clear_handle_id(&signals->watches[i].source, g_source_remove);
}

int ws_signals_poll(const ws_signals *signals)
{
    while (g_main_context_iteration(NULL, false))
        continue;
    return signals->latest;
}

static gboolean wake(void *timer)
{
    *(guint *)timer = 0;
    return G_SOURCE_REMOVE;
}

void ws_signals_sleep(const ws_signals *signals, unsigned milliseconds)
{
    guint timer = g_timeout_add(milliseconds, wake, &timer);

    while (timer && !signals->latest)
        g_main_context_iteration(NULL, true);
    g_clear_handle_id(&timer, g_source_remove);
}
