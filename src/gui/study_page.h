/* A study in the window: a chart over the table of its points. It shows what is in the folder of
 * results, whoever puts it there, and has `warpscope --batch` run what is missing.
 *
 * Signal: "changed" when its title or status has. */
#pragma once

#include "gui/widgets.h"

G_DECLARE_FINAL_TYPE(WsStudyPage, ws_study_page, WS, STUDY_PAGE, GtkBox)

/* `request` is the command line if that named the study, or else null; it must outlive the page. */
WsStudyPage *ws_study_page_new(const char *path, const ws_request *request);

const char *ws_study_page_get_path(WsStudyPage *page);
const char *ws_study_page_get_title(WsStudyPage *page);
/* To be freed. */
char *ws_study_page_get_status(WsStudyPage *page);
