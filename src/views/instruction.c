#include "views/instruction.h"

#include "run/lines.h"

enum { LONGEST_QUOTE = 72 }; /* in characters */

static char *ptx_text(const ws_canvas *canvas, ws_text_index *index,
                      const ws_recorded_launch *launch, uint32_t line)
{
    return ws_text_line_compact(index, canvas->recording->modules.items[launch->module].text, line);
}

void ws_show_opcode(ws_canvas *canvas, ws_text_index *index, const ws_recorded_launch *launch,
                    uint32_t ptx_line, ws_rect box, ws_style style)
{
    g_autofree char *text = ptx_text(canvas, index, launch, ptx_line);
    char *opcode = ws_cut_opcode(text);

    while (opcode && ws_text_width(canvas, opcode) > box.width) {
        char *dot = strrchr(opcode, '.');

        if (!dot)
            return;
        *dot = '\0';
    }
    if (opcode)
        ws_text(canvas, box, style, "%s", opcode);
}

static void say_quote(ws_canvas *canvas, const char *place, const char *text)
{
    glong length = g_utf8_strlen(text, -1);
    g_autofree char *quote = g_utf8_substring(text, 0, MIN(length, LONGEST_QUOTE));

    ws_say(canvas, "%s%s%s%s", place, length ? "  " : "", quote, length > LONGEST_QUOTE ? "…" : "");
}

void ws_say_line(ws_canvas *canvas, const ws_recorded_launch *launch, uint32_t ptx_line)
{
    g_auto(ws_text_index) index = { 0 };
    g_auto(ws_lines) lines = ws_lines_of(canvas->recording, launch);
    const ws_line_row *row = ws_lines_find_ptx(&lines, ptx_line);
    g_autofree char *place = g_strdup_printf(_("PTX line %u:"), ptx_line);
    g_autofree char *text = ptx_text(canvas, &index, launch, ptx_line);

    canvas->probe->hit.ptx_line = ptx_line;
    say_quote(canvas, place, text);
    if (row && row->source_line) {
        g_autofree char *source_place = ws_line_place(&lines, row);
        g_autofree char *source_text = ws_line_text(&lines, row);

        say_quote(canvas, source_place, source_text);
    }
}
