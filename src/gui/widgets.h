/* Small things that several parts of the window are made with. */
#pragma once

#include <adwaita.h>

#include "gui/session.h"

/* Calls `update(object, session)` now, and on each "changed" and "moved" for as long as `object`
 * lives. */
void ws_watch(WsSession *session, void *object, GCallback update);

/* The frame in which a widget draws a session: its size, theme and font, and the viewpoint. It is
 * valid until the widget's style changes. `session` may be null. */
ws_frame ws_widget_frame(GtkWidget *widget, WsSession *session);

/* Gives a widget its name for screen readers. */
void ws_name(GtkWidget *widget, const char *name);
/* Gives a widget its tooltip and its name for screen readers. */
void ws_describe(GtkWidget *widget, const char *description);
GtkWidget *ws_icon_button(const char *icon, const char *action, const char *description);
/* Aligned to its start; `css_class` may be null. */
GtkWidget *ws_label_new(const char *text, const char *css_class);
GtkWidget *ws_scrolled(GtkWidget *child);
void ws_set_margins(GtkWidget *widget, int horizontal, int vertical);
/* A box of the widgets that follow, up to a null. */
GtkWidget *ws_box(GtkOrientation orientation, int spacing, ...) G_GNUC_NULL_TERMINATED;
/* For two sides whose text wraps, which a box of GTK 4.22 measures wrongly. */
GtkWidget *ws_columns(int spacing, GtkWidget *left, GtkWidget *right);
/* A heading over `content`, with a flat `button` at its end unless that is null. */
GtkWidget *ws_titled(const char *title, GtkWidget *button, GtkWidget *content);
/* `main` takes what room the end child, which is set later, leaves. */
GtkPaned *ws_paned(GtkOrientation orientation, GtkWidget *main);
void ws_set_class(GtkWidget *widget, const char *css_class, bool wanted);

/* Takes `action`. */
void ws_on_escape(GtkWidget *widget, GtkShortcutAction *action);
void ws_close_with_parent(GtkWindow *dialog);

/* Shows `content` in a window nearly as large as `parent`, with the keyboard in `focus`. `button`
 * goes into its header bar, and may be null. */
void ws_show_sheet(GtkWindow *parent, const char *title, GtkWidget *button, GtkWidget *content,
                   GtkWidget *focus);
