#include "views/figure_file.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

#include "views/numbers/numbers.h"
#include "views/svg.h"

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned length)
{
    g_string_append_len(bytes, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t draw_on(cairo_surface_t *surface, const ws_figure *figure)
{
    cairo_t *cr = cairo_create(surface);

    if (figure->chart)
        ws_chart_draw(figure->chart, cr, &figure->frame);
    else
        ws_compare_draw(figure->view, figure->comparison, cr, figure->recording, &figure->frame);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    return status;
}

static cairo_status_t close_surface(cairo_surface_t *surface, cairo_status_t status)
{
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

static cairo_status_t make_pdf(const ws_figure *figure, GString *bytes)
{
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        collect, bytes, figure->frame.width, figure->frame.height);

    /* No date, so that the same run gives the same bytes. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, PACKAGE_STRING);
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_5);
    return close_surface(surface, draw_on(surface, figure));
}

static cairo_status_t make_svg(const ws_figure *figure, GString *bytes)
{
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(
        collect, bytes, figure->frame.width, figure->frame.height);
    g_autoptr(GString) labels = g_string_new(NULL);
    ws_figure wordless = *figure;

    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    wordless.frame.take_label = ws_svg_take_label;
    wordless.frame.label_context = labels;
    cairo_status_t status = close_surface(surface, draw_on(surface, &wordless));
    if (!status) {
        g_autofree char *svg = ws_svg_finish(bytes->str, labels->str);

        g_string_assign(bytes, svg);
    }
    return status;
}

static uint32_t png_checksum(const void *data, size_t size)
{
    uint32_t sum = UINT32_MAX;

    for (const uint8_t *byte = data; size--; byte++) {
        sum ^= *byte;
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
    }
    return ~sum;
}

/* cairo leaves out the chunk from which a word processor or TeX learns the size. */
static void add_png_density(GString *png, double dpi)
{
    enum { AFTER_HEADER = 33, DATA_BYTES = 9, IN_METRES = 1 };
    uint32_t density = GUINT32_TO_BE((uint32_t)round(dpi * 1000 / WS_MM_PER_INCH));
    struct __attribute__((packed)) {
        uint32_t length;
        char type[4];
        uint32_t across, down;
        uint8_t unit;
        uint32_t checksum;
    } chunk = { GUINT32_TO_BE(DATA_BYTES), { 'p', 'H', 'Y', 's' }, density, density, IN_METRES, 0 };
    uint32_t checksum =
        png_checksum((const char *)&chunk + sizeof chunk.length, sizeof chunk.type + DATA_BYTES);

    chunk.checksum = GUINT32_TO_BE(checksum);
    g_string_insert_len(png, AFTER_HEADER, (const char *)&chunk, sizeof chunk);
}

static cairo_status_t make_png(const ws_figure *figure, GString *bytes)
{
    const ws_frame *frame = &figure->frame;
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)round(frame->width * frame->resolution),
                                   (int)round(frame->height * frame->resolution));

    cairo_surface_set_device_scale(surface, frame->resolution, frame->resolution);
    cairo_status_t status = draw_on(surface, figure);
    if (!status)
        status = cairo_surface_write_to_png_stream(surface, collect, bytes);
    if (!status)
        add_png_density(bytes, frame->resolution * WS_POINTS_PER_INCH);
    return close_surface(surface, status);
}

static cairo_status_t make_csv(const ws_figure *figure, GString *bytes)
{
    if (figure->chart)
        ws_append_chart_numbers(figure->chart, bytes);
    else
        ws_append_numbers(figure, bytes);
    return CAIRO_STATUS_SUCCESS;
}

const ws_file_format *ws_file_format_of(const char *path)
{
    static const ws_file_format formats[] = {
        { ".pdf", true, false, make_pdf },
        { ".svg", true, false, make_svg },
        { ".png", true, true, make_png },
        { ".csv", false, false, make_csv },
    };
    const char *extension = strrchr(path, '.');

    for (size_t i = 0; extension && i < WS_COUNT(formats); i++) {
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    }
    return NULL;
}
