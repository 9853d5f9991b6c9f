#include "cli/report_totals.h"

#include "cli/text_table.h"
#include "run/untimed.h"

static void print_untimed(ws_timing_counts counts, FILE *stream)
{
    if (counts.estimated)
        fprintf(stream,
                PLURAL_("~ is an estimate: %s launch was estimated from the %s timed.\n",
                        "~ is an estimate: %s launches were estimated from the %s timed.\n",
                        counts.estimated),
                ws_format_count(counts.estimated).text, ws_format_count(counts.timed).text);
    if (counts.skipped)
        fprintf(stream,
                PLURAL_("%s more launch was not timed, and counts as no time.\n",
                        "%s more launches were not timed, and count as no time.\n", counts.skipped),
                ws_format_count(counts.skipped).text);
}

static void print_simulated_time(const ws_recording *recording, const ws_stats *total, FILE *stream)
{
    const ws_gpu *gpu = &recording->gpu;
    ws_timing_counts counts = ws_count_timings(recording);
    uint32_t launches = counts.timed + counts.estimated;
    uint64_t copy_cycles = 0, cycles = ws_recording_busy_cycles(recording, recording->end);

    /* Skipped launches are left out of the sentence, even if they are all that there is. */
    const ws_timing_counts counted = { .timed = counts.timed, .estimated = counts.estimated };

    for (uint32_t i = 0; i < recording->copies.count; i++)
        copy_cycles += recording->copies.items[i].end - recording->copies.items[i].start;
    fprintf(stream,
            PLURAL_("%s launch took %s (%s cycles), and copies %s.\n",
                    "%s launches took %s (%s cycles), and copies %s.\n", launches),
            ws_format_count(launches).text, ws_format_time_of(gpu, cycles, counted).text,
            ws_number_of("%s%s", counts.estimated ? "~" : "", ws_format_count(cycles).text).text,
            ws_format_time(gpu, copy_cycles).text);
    if (total->cycles > cycles)
        fprintf(stream, _("Launches ran side by side: their own times add up to %s.\n"),
                ws_format_time_of(gpu, total->cycles, counted).text);
    print_untimed(counts, stream);
}

static void print_projection(const ws_phase_times *phases, double seconds, FILE *stream)
{
    const char *cores = _("cores"), *speed_up = _("speed-up");
    size_t width = ws_max(ws_text_columns(cores), ws_text_columns(speed_up)) + 2;

    fprintf(stream, _("Projection from the work measured in each phase; %s%% of it is serial:\n"),
            ws_format_fixed(100 * ws_serial_share(phases, seconds), 2).text);
    fprintf(stream, "  %s%*s", cores, ws_padding(cores, width), "");
    for (unsigned i = 0; i < WS_PROJECTED_COUNTS; i++)
        fprintf(stream, "%7u", ws_projected_cores(i));
    fprintf(stream, "\n  %s%*s", speed_up, ws_padding(speed_up, width), "");
    for (unsigned i = 0; i < WS_PROJECTED_COUNTS; i++)
        fprintf(stream, "%7s", ws_format_fixed(ws_projected_speed_up(phases, seconds, i), 2).text);
    fputc('\n', stream);
}

void ws_print_totals(const ws_recording *recording, FILE *stream)
{
    double seconds = recording->host.simulation_seconds;
    ws_stats total = { 0 };

    for (uint32_t i = 0; i < recording->launches.count; i++)
        ws_stats_add(&total, &recording->launches.items[i]->stats);
    if (!recording->functional)
        print_simulated_time(recording, &total, stream);
    fprintf(
        stream,
        PLURAL_(
            "Simulated in %s s on %u thread: %s million PTX warp instructions a second.\n",
            "Simulated in %s s on up to %u threads: %s million PTX warp instructions a second.\n",
            recording->host.threads),
        ws_format_fixed(seconds, 2).text, recording->host.threads,
        ws_format_real(seconds > 0 ? total.ptx_warp_instructions / seconds / 1e6 : 0).text);
    if (recording->host.phases.elapsed > 0)
        print_projection(&recording->host.phases, seconds, stream);
}
