/* The keys 'gpu', 'set' and 'options', which a study has at its top, in each program and in each
 * design, as words of a command line. */
#pragma once

#include "core/base/arena.h"
#include "core/base/config_text.h"
#include "run/list.h"
#include "study/order.h"

#define WS_LAYER_KEYS "gpu", "set", "options"

/* Gets a setting that is not a group, under its dotted key. */
typedef bool ws_leaf_visitor(void *context, const char *key, const ws_setting *leaf,
                             ws_error *error);

/* Visits those within `group`, which may be null. */
bool ws_visit_leaves(const ws_setting *group, ws_leaf_visitor *visit, void *context,
                     ws_error *error);
/* A number or text, as a command line spells it. To be freed; null for anything else. */
char *ws_spell_setting(const ws_setting *setting, ws_error *error);
/* A list of those, or a single one. */
GStrv ws_spell_settings(const ws_setting *setting, ws_error *error);

/* Options as the layers so far have made them. Start with ws_layers_init. */
typedef struct {
    ws_options options;
    WS_LIST(ws_loc) places; /* of each of their settings */
    ws_loc gpu_place;
} ws_layers;

void ws_layers_init(ws_layers *layers);
void ws_layers_clear(ws_layers *layers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_layers, ws_layers_clear)

/* `group` may be null, or a bare target, and then adds nothing. */
bool ws_layers_add(ws_layers *layers, const ws_setting *group, ws_error *error);
/* From the command line; `words` may be null. */
bool ws_layers_add_words(ws_layers *layers, char *const *words, ws_error *error);

/* Puts the error at `loc`, keeping any place that it had in the message. Returns false. */
bool ws_fail_within(ws_error *error, ws_loc loc);
