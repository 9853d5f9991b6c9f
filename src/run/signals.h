/* The signals that ask a program to end, heard from GLib's default main context. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Start with zeroes, or with a function to be told at once. It must not move while it listens. */
typedef struct ws_signals {
    void (*heard)(void *context, int number);
    void *context;
    int latest; /* 0 until one has come */
    struct ws_signal_watch {
        struct ws_signals *owner;
        int number;
        guint source;
    } watches[3];
} ws_signals;

/* For SIGINT, SIGTERM and, but under nohup, SIGHUP. SIGPIPE is ignored from now on, since a reader
 * of the report that goes away must not cost the outputs. */
void ws_signals_listen(ws_signals *signals);
void ws_signals_clear(ws_signals *signals);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_signals, ws_signals_clear)

/* Gives `latest`, once those that came while the main context was not run have been heard. */
int ws_signals_poll(const ws_signals *signals);
/* Runs the main context for that long, or until a signal has come. */
void ws_signals_sleep(const ws_signals *signals, unsigned milliseconds);
