/* Breaking text into lines, for a figure or a terminal. */
#pragma once

#include <glib.h>

typedef double ws_text_measure(void *context, const char *text);

/* The lines of `text`, which is UTF-8. They end at spaces, and beside wide characters wherever
 * Unicode allows it. A word that is wider than `width` stays whole. */
GPtrArray *ws_wrap(const char *text, double width, ws_text_measure *measure, void *context);
