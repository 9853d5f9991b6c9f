/* All that it takes to run one point of a study, here or on another host. */
#pragma once

#include <glib.h>

#include "core/base/options.h"

/* Owns its members, none of which is null. Relative paths start from `folder`. */
typedef struct {
    char *folder;  /* absolute */
    char *place;   /* that folder as the study names it, which stays when the study is moved */
    char *options; /* of the simulation, as ws_options_format writes them */
    GStrv command;
    char *input;      /* the file that is its stdin; empty for none */
    GStrv files;      /* more that its result depends on */
    GStrv words;      /* more options of warpscope, such as those of the point's own figures */
    GStrv outputs;    /* the files that those make */
    gboolean records; /* whether its recording is kept with its result */
} ws_order;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_options, ws_options_free)

/* Null members become empty ones. */
ws_order ws_order_copy(const ws_order *order);
void ws_order_clear(ws_order *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_order, ws_order_clear)

/* The file is for this version of warpscope alone. */
bool ws_order_write(const ws_order *order, const char *path, ws_error *error);
bool ws_order_read(ws_order *order, const char *path, ws_error *error);

/* Free `options` on failure too. */
bool ws_order_options(const ws_order *order, ws_options *options, ws_error *error);
/* Says why its folder, its target or one of its files will not do, if so. */
bool ws_order_check(const ws_order *order, ws_error *error);
/* The absolute path of a file that it names. To be freed. */
char *ws_order_path(const ws_order *order, const char *name);
/* The same for its target, but a program that is looked for in PATH stays as it is. */
char *ws_order_target(const ws_order *order);
