#include "run/number.h"

#include <glib.h>
#include <math.h>

#include "core/base/i18n.h"

ws_number ws_number_of(const char *format, ...)
{
    ws_number number;
    va_list arguments;

    va_start(arguments, format);
    g_vsnprintf(number.text, sizeof number.text, format, arguments);
    va_end(arguments);
    return number;
}

ws_number ws_format_fixed(double value, int decimals)
{
    char digits[40];
    ws_number number = { 0 };

    g_ascii_formatd(digits, sizeof digits, ws_number_of("%%.%df", decimals).text, value);
    size_t whole = strspn(digits, "0123456789");
    for (size_t i = 0; digits[i]; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            /* TRANSLATORS: between thousands, as in 48,210.5. The decimal mark stays a point, so
             * use a no-break space where a comma would be taken for one. */
            g_strlcat(number.text, _(","), sizeof number.text);
        g_strlcat(number.text, (char[]){ digits[i], '\0' }, sizeof number.text);
    }
    return number;
}

ws_number ws_format_count(uint64_t count)
{
    return ws_format_fixed((double)count, 0);
}

ws_number ws_format_real(double value)
{
    return ws_format_fixed(value, value == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
}

ws_number ws_format_mean(double value)
{
    return ws_format_fixed(value, value < 99.95 && fabs(value - round(value)) >= 0.05);
}

ws_number ws_format_percent(double share)
{
    if (share > 0 && share <= 0.005)
        return ws_number_of("<1%%");
    return ws_number_of("%.0f%%", share * 100);
}

static ws_magnitude unit_for(double value, const char *const *names, size_t count)
{
    ws_magnitude unit = { 1, names[0] };

    for (size_t i = 1; i < count && value >= unit.size * 999.5; i++)
        unit = (ws_magnitude){ unit.size * 1000, names[i] };
    return unit;
}

ws_magnitude ws_byte_unit(double bytes)
{
    static const char *const names[] = { "B", "kB", "MB", "GB", "TB", "PB" };

    return unit_for(bytes, names, WS_COUNT(names));
}

ws_number ws_format_bytes(double bytes)
{
    ws_magnitude unit = ws_byte_unit(bytes);
    ws_number amount =
        unit.size == 1 ? ws_format_fixed(bytes, 0) : ws_format_real(bytes / unit.size);

    return ws_number_of("%s %s", amount.text, unit.name);
}

ws_number ws_format_time(const ws_gpu *gpu, uint64_t cycles)
{
    static const char *const names[] = { "ns", "µs", "ms", "s" };
    double ns = (double)cycles * 1000 / gpu->clock_mhz;
    ws_magnitude unit = unit_for(ns, names, WS_COUNT(names));

    return ws_number_of("%s %s", ws_format_real(ns / unit.size).text, unit.name);
}

ws_number ws_format_bandwidth(const ws_gpu *gpu, double bytes_per_cycle)
{
    return ws_number_of("%s/s", ws_format_bytes(bytes_per_cycle * gpu->clock_mhz * 1e6).text);
}
