/* The keys of a launch's statistics: its description, the derived figures and the counters. */
#pragma once

#include "run/lines.h"
#include "run/text_index.h"

typedef enum {
    WS_FIELD_COUNT,
    WS_FIELD_REAL,
    WS_FIELD_TEXT,
    WS_FIELD_SHAPE,
    WS_FIELD_UNKNOWN
} ws_field_type;

typedef struct {
    const char *key, *unit, *help;
    bool timing_only;
    ws_field_type type;
    union {
        uint64_t count;
        double real;
        const char *text;
        ws_dim3 shape;
    };
} ws_field;

typedef void ws_field_visitor(void *context, const ws_field *field);

/* In the order of the files. With `functional`, it leaves out what that mode does not model. */
void ws_visit_fields(const ws_recorded_launch *launch, const ws_gpu *gpu, bool functional,
                     ws_field_visitor *visit, void *context);
/* The last key of a launch. */
void ws_visit_hash(const ws_recorded_module *module, ws_field_visitor *visit, void *context);
/* All of a launch's keys, with no launch: the values mean nothing. `gpu` may be null. */
void ws_visit_field_keys(const ws_gpu *gpu, bool functional, ws_field_visitor *visit,
                         void *context);

/* The keys of a launch's "lines", but for its two lists. */
void ws_visit_lines_fields(uint32_t first_launch, uint32_t launches, ws_field_visitor *visit,
                           void *context);
/* Those of a row of either list. */
void ws_visit_row_fields(const ws_lines *lines, const ws_line_row *row, bool is_ptx,
                         ws_text_index *index, ws_field_visitor *visit, void *context);
/* All keys within "lines", as lines.KEY and lines.*.KEY, with values that mean nothing. */
void ws_visit_line_keys(ws_field_visitor *visit, void *context);
