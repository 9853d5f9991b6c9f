#include "run/debugger_text.h"

#include <inttypes.h>
#include <math.h>

/* A 64-bit integer from here on is more likely an address than a count. */
#define LEAST_ADDRESS (UINT64_C(1) << 44)

const ws_named_element ws_elements[WS_ELEMENT_COUNT] = {
    { "f32", { 32, WS_AS_FLOAT } },    { "s32", { 32, WS_AS_SIGNED } },
    { "u32", { 32, WS_AS_UNSIGNED } }, { "b32", { 32, WS_AS_BITS } },
    { "f64", { 64, WS_AS_FLOAT } },    { "s64", { 64, WS_AS_SIGNED } },
    { "u64", { 64, WS_AS_UNSIGNED } }, { "b64", { 64, WS_AS_BITS } },
    { "f16", { 16, WS_AS_FLOAT } },    { "bf16", { 16, WS_AS_BFLOAT } },
    { "s16", { 16, WS_AS_SIGNED } },   { "u16", { 16, WS_AS_UNSIGNED } },
    { "b16", { 16, WS_AS_BITS } },     { "s8", { 8, WS_AS_SIGNED } },
    { "u8", { 8, WS_AS_UNSIGNED } },   { "b8", { 8, WS_AS_BITS } },
};

static unsigned fraction_bits(ws_element element)
{
    if (element.bits == 16)
        return element.reading == WS_AS_BFLOAT ? 7 : 10;
    return element.bits == 32 ? 23 : 52;
}

static ws_number format_float(ws_element element, uint64_t bits)
{
    int fraction = (int)fraction_bits(element), top = (1 << (element.bits - 1 - fraction)) - 1;
    int exponent = (int)(bits >> fraction) & top;
    uint64_t one = UINT64_C(1) << fraction, mantissa = bits & (one - 1);
    const char *sign = bits >> (element.bits - 1) ? "-" : "";
    char format[16], text[G_ASCII_DTOSTR_BUF_SIZE];

    if (exponent == top)
        return mantissa ? ws_number_of("nan") : ws_number_of("%sinf", sign);

    double step = ldexp(1, MAX(exponent, 1) - top / 2 - fraction);
    double value = (double)(mantissa | (exponent ? one : 0)) * step;
    /* Whole numbers of up to six digits need no exponent. */
    for (int digits = value >= 10 && value < 1e6 ? (int)log10(value) + 1 : 1;
         digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(format, sizeof format, "%%.%dg", digits);

        double read = g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, value), NULL);
        if (fabs(read - value) <= step / (mantissa || read > value ? 2.0001 : 4))
            break;
    }
    return ws_number_of("%s%s", sign, text);
}

ws_number ws_format_element(ws_element element, const void *bytes)
{
    uint64_t words[2] = { 0 };

    memcpy(words, bytes, ws_div_up(element.bits, 8));

    uint64_t bits = words[0], sign = UINT64_C(1) << (MIN(element.bits, 64) - 1);
    bool is_address = bits >= LEAST_ADDRESS && bits < LEAST_ADDRESS << 3;
    if (element.bits > 64)
        return ws_number_of("0x%016" PRIx64 "%016" PRIx64, words[1], bits);
    if (element.reading == WS_AS_FLOAT || element.reading == WS_AS_BFLOAT)
        return format_float(element, bits);
    if (element.bits == 1 || (element.reading == WS_AS_UNSIGNED && !is_address))
        return ws_number_of("%" PRIu64, bits);
    if (element.reading == WS_AS_SIGNED && !is_address)
        return ws_number_of("%" PRId64, (int64_t)((bits ^ sign) - sign));
    return ws_number_of("0x%0*" PRIx64, MIN(element.bits / 4, 8), bits);
}

ws_number ws_format_lanes(uint32_t lanes)
{
    enum { MOST_RUNS = 4 };
    uint32_t starts = lanes & ~(lanes << 1), ends = lanes & ~(lanes >> 1);
    g_autoptr(GString) text = g_string_new(NULL);

    if (ws_popcount(starts) > MOST_RUNS)
        return ws_number_of("0x%08x", lanes);
    for (; starts; starts &= starts - 1, ends &= ends - 1) {
        int first = __builtin_ctz(starts), last = __builtin_ctz(ends);

        g_string_append_printf(text, "%s%d", text->len ? ", " : "", first);
        if (last > first)
            g_string_append_printf(text, "–%d", last);
    }
    return ws_number_of("%s", text->str);
}

/* Names come from the target, and may have been cut within a character. */
static char *WS_PRINTF(1, 2) words(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_utf8_make_valid(text, -1);
}

char *ws_address_text(const ws_address *address, ws_element element)
{
    const char *base = address->is_shared ? "shared" : address->buffer;
    unsigned bytes = element.bits / 8;

    if (!*base)
        return words("0x%" PRIx64, address->offset);
    if (address->offset % bytes)
        return words("%s+%" PRIu64, base, address->offset);
    return words("%s[%" PRIu64 "]", base, address->offset / bytes);
}

char *ws_breakpoint_text(const ws_breakpoint *breakpoint)
{
    if (breakpoint->kind == WS_BREAK_KERNEL)
        return *breakpoint->name ? words(_("Kernel %s"), breakpoint->name)
                                 : g_strdup(_("Every kernel"));
    if (breakpoint->kind == WS_BREAK_CYCLE)
        return words(_("Cycle %s"), ws_format_count(breakpoint->number).text);
    if (breakpoint->kind == WS_BREAK_LINE) {
        g_autofree char *file = g_path_get_basename(breakpoint->name);

        return words("%s:%" PRIu64, file, breakpoint->number);
    }

    g_autofree char *address = ws_address_text(&breakpoint->address, breakpoint->element);
    if (breakpoint->address.is_shared)
        return words(_("Writes to %s of CTA %" PRIu64), address, breakpoint->address.cta);
    return words(_("Writes to %s"), address);
}

char *ws_code_place_text(const ws_code_place *place)
{
    if (place->source_line)
        return words("%s:%u (PTX:%u)", place->file, place->source_line, place->ptx_line);
    return words("PTX:%u", place->ptx_line);
}

static ws_number format_place(ws_dim3 id)
{
    if (id.z)
        return ws_number_of("(%u, %u, %u)", id.x, id.y, id.z);
    return id.y ? ws_number_of("(%u, %u)", id.x, id.y) : ws_number_of("%u", id.x);
}

char *ws_warp_text(const ws_warp_identity *warp)
{
    return words(_("CTA %s, warp %u"), format_place(warp->cta).text, warp->index);
}

char *ws_stop_when(const ws_stop *stop, const ws_recording *recording)
{
    const ws_recorded_launch *launch = recording->launches.items[stop->launch];
    ws_number number = ws_format_count(stop->launch + 1);

    if (recording->functional)
        return words(_("Instruction %s of launch %s"), ws_format_count(stop->moment).text,
                     number.text);
    return words(_("Cycle %s of launch %s"), ws_format_count(stop->cycle - launch->start).text,
                 number.text);
}

static char *write_text(const ws_breakpoint *watch, const ws_write_report *write)
{
    g_autofree char *address = ws_address_text(&watch->address, watch->element);
    g_autofree char *place = ws_code_place_text(&write->place);
    ws_number old = ws_format_element(watch->element, &write->old_bits);
    ws_number new = ws_format_element(watch->element, &write->new_bits);
    ws_number thread = format_place(write->thread), cta = format_place(write->warp.cta);

    if (write->atomics > 1)
        return words(_("%s: %s → %s, by %s atomics of one window. The first was of thread %s of "
                       "CTA %s, at %s."),
                     address, old.text, new.text, ws_format_count(write->atomics).text, thread.text,
                     cta.text, place);
    return words(_("%s: %s → %s, written by thread %s of CTA %s at %s."), address, old.text,
                 new.text, thread.text, cta.text, place);
}

char *ws_stop_why(const ws_stop_cause *cause)
{
    if (cause->reason == WS_STOP_FAILURE)
        return words("%s", cause->message);
    if (cause->reason == WS_STOP_END)
        return g_strdup(_("The launch has ended."));
    if (cause->reason != WS_STOP_BREAKPOINT)
        return g_strdup("");
    if (cause->breakpoint.kind == WS_BREAK_WRITE)
        return write_text(&cause->breakpoint, &cause->write);

    g_autofree char *breakpoint = ws_breakpoint_text(&cause->breakpoint);
    if (!cause->other_warps)
        return words(_("Breakpoint: %s."), breakpoint);
    return words(_("Breakpoint: %s. Other warps that reached one in this cycle: %u."), breakpoint,
                 cause->other_warps);
}

static char *awaited_registers(const ws_stop *stop)
{
    GString *names = g_string_new(NULL);

    for (uint32_t i = 0; i < stop->register_count; i++)
        if (stop->registers[i].is_awaited)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", stop->registers[i].name);
    return g_string_free(names, false);
}

char *ws_stop_wait(const ws_stop *stop, const ws_recording *recording)
{
#define X(NAME, key, label, meaning) label,
    static const char *const labels[] = { WS_WARP_STATES(X) };
#undef X
    const ws_warp_report *warp = &stop->warp;

    if (!warp->live_lanes)
        return g_strdup(_("It has exited."));
    if (recording->functional || stop->cause.reason == WS_STOP_FAILURE ||
        warp->state >= WS_STATE_COUNT)
        return g_strdup("");
    if (warp->until <= stop->cycle)
        return warp->state >= WS_STATE_MEMORY_QUEUE && warp->state <= WS_STATE_MSHR
                   ? words(_("Stalled: %s."), _(labels[warp->state]))
                   : g_strdup(_("Ready to issue."));

    g_autofree char *registers = awaited_registers(stop);
    g_autofree char *what = *registers ? words(_("%s, for %s"), _(labels[warp->state]), registers)
                                       : g_strdup(_(labels[warp->state]));
    if (warp->until == WS_UNKNOWN_MOMENT)
        return words(_("Stalled: %s."), what);
    return words(_("Stalled until cycle %s: %s."),
                 ws_format_count(warp->until - recording->launches.items[stop->launch]->start).text,
                 what);
}

char *ws_split_text(const ws_split_report *split)
{
    g_autofree char *place = ws_code_place_text(&split->place);
    ws_number lanes = ws_format_lanes(split->lanes);

    switch (split->state) {
    case WS_LANES_ACTIVE:
        return words(_("Lanes %s are active at %s"), lanes.text, place);
    case WS_LANES_READY:
        return words(_("Lanes %s wait their turn at %s"), lanes.text, place);
    case WS_LANES_AT_COLLECTIVE:
        return words(_("Lanes %s wait for lanes %s at %s"), lanes.text,
                     ws_format_lanes(split->missing_lanes).text, place);
    case WS_LANES_AT_BARRIER:
        return words(_("Lanes %s wait at barrier %u, at %s; %u of %u warps are there"), lanes.text,
                     split->barrier, place, split->arrived, split->needed);
    case WS_LANES_AWAIT_WARPGROUP:
        return words(_("Lanes %s wait for their warpgroup at %s"), lanes.text, place);
    case WS_LANES_AWAIT_CLUSTER:
        return words(_("Lanes %s wait for their cluster at %s"), lanes.text, place);
    default:
        return words(_("Lanes %s were active in the fault at %s"), lanes.text, place);
    }
}
