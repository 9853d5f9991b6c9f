/* An error is a value with a place. Libraries describe it; the caller decides what to do. */
#pragma once

#include "core/base/i18n.h"
#include "core/base/util.h"

typedef enum {
    WS_CAUSE_NONE,
    WS_CAUSE_BAD_INPUT,   /* wrong text, option, setting or argument */
    WS_CAUSE_UNSUPPORTED, /* valid, but not built */
    WS_CAUSE_NO_MEMORY,
    WS_CAUSE_BAD_SHAPE,    /* a grid or block that the GPU does not accept */
    WS_CAUSE_NO_RESOURCES, /* one CTA needs more than an SM has */
    WS_CAUSE_BAD_ADDRESS,
    WS_CAUSE_MISALIGNED,
    WS_CAUSE_TRAP, /* trap, or an operand that the instruction forbids */
    WS_CAUSE_ASSERTION,
    WS_CAUSE_MISMATCH, /* a buffer does not hold what was expected */
    WS_CAUSE_DEADLOCK,
    WS_CAUSE_LIMIT,   /* --max-cycles */
    WS_CAUSE_STOPPED, /* the user ended the run */
    WS_CAUSE_BAD_CLUSTER,
} ws_cause;

enum {
    WS_EXIT_BAD_INPUT = 121,
    WS_EXIT_FAULT = 122,
    WS_EXIT_DEADLOCK = 123,
    WS_EXIT_LIMIT = 124,
};

/* Any part may be missing: a null file, a line or column of 0. */
typedef struct {
    const char *file;
    unsigned line, column;
} ws_loc;

#define WS_NOWHERE ((ws_loc){ 0 })

typedef struct {
    ws_cause cause;
    unsigned line, column;
    char file[1024];
    char message[4096]; /* may have several lines; has no final newline */
} ws_error;

/* Each copies the place and the message into `error` and returns false. */
bool ws_fail(ws_error *error, ws_loc loc, const char *format, ...) WS_PRINTF(3, 4); /* bad input */
bool ws_fail_as(ws_error *error, ws_cause cause, ws_loc loc, const char *format, ...)
    WS_PRINTF(4, 5);
bool ws_fail_no_memory(ws_error *error);

/* Adds to the message, as far as it fits. */
void ws_error_append(ws_error *error, const char *format, ...) WS_PRINTF(2, 3);

/* Writes "file:line:column: message", leaving out what is missing. */
void ws_error_format(const ws_error *error, char *text, size_t size);

/* The exit status that a cause stands for; 0 for none. */
int ws_exit_status(ws_cause cause);
