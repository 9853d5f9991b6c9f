#include "cli/gpgpusim.h"

#include <inttypes.h>
#include <math.h>

#include "cli/text_table.h"
#include "core/base/gpgpusim.h"
#include "run/metrics.h"

enum { WIDTH = 100, INDENT = 2 };

static void print_indented(const char *text, FILE *stream)
{
    g_autofree char *visible = ws_make_visible(text);

    fprintf(stream, "%*s", INDENT, "");
    ws_print_wrapped(visible, INDENT, stream, WIDTH);
}

static void print_gaps(const ws_gpgpusim *config, FILE *stream)
{
    g_auto(GStrv) remarks = g_strsplit(config->remarks.message, "\n", -1);
    g_autoptr(GString) unused = g_string_new(NULL);

    if (*remarks)
        fprintf(stream, _("warpscope: note: %s: this is not met exactly:\n"), config->file.path);
    for (char **remark = remarks; *remark && **remark; remark++)
        print_indented(*remark, stream);
    for (size_t i = 0; i < config->file.count; i++)
        if (!config->file.options[i].is_used)
            g_string_append_printf(unused, " %s", config->file.options[i].name);
    if (!unused->len)
        return;
    fprintf(stream, _("warpscope: note: %s: these options have no counterpart, and no effect:\n"),
            config->file.path);
    print_indented(unused->str + strlen(" "), stream);
}

void ws_print_gpgpusim_gaps(const char *path, FILE *stream)
{
    ws_gpgpusim config;
    ws_error told_by_the_loader;

    if (!path || !ws_is_gpgpusim_file(path))
        return;
    if (ws_gpgpusim_read(&config, path, &told_by_the_loader))
        print_gaps(&config, stream);
    ws_gpgpusim_free(&config);
}

static void print_count(const char *name, uint64_t value, FILE *stream)
{
    fprintf(stream, "%s = %" PRIu64 "\n", name, value);
}

/* With a point in every locale. */
static void print_ratio(const char *name, double part, double whole, const char *unit, FILE *stream)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_ascii_formatd(digits, sizeof digits, "%.4f", whole > 0 ? part / whole : 0);
    fprintf(stream, "%s = %s%s\n", name, digits, unit);
}

static void print_breakdown(const char *cache, const char *kind, const char *outcome,
                            uint64_t value, FILE *stream)
{
    fprintf(stream, "\t%s_stats_breakdown[GLOBAL_ACC_%s][%s] = %" PRIu64 "\n", cache, kind, outcome,
            value);
}

static void print_memory(const ws_stats *total, const ws_gpu *gpu, FILE *stream)
{
    static const char l1[] = "Total_core_cache", l2[] = "L2_cache";

    /* GPGPU-Sim does not count a load that joins a miss as a hit. */
    print_breakdown(l1, "R", "HIT", total->l1_load_hit_sectors - total->l1_merged_sectors, stream);
    print_breakdown(l1, "R", "MSHR_HIT", total->l1_merged_sectors, stream);
    print_breakdown(l1, "R", "TOTAL_ACCESS", total->l1_load_sectors, stream);
    print_breakdown(l1, "W", "HIT", total->l1_store_hit_sectors, stream);
    print_breakdown(l1, "W", "TOTAL_ACCESS", total->l1_store_sectors, stream);
    print_breakdown(l2, "R", "HIT", total->l2_read_hit_sectors, stream);
    print_breakdown(l2, "R", "TOTAL_ACCESS", total->l2_read_sectors, stream);
    print_breakdown(l2, "W", "HIT", total->l2_write_hit_sectors, stream);
    print_breakdown(l2, "W", "TOTAL_ACCESS", total->l2_write_sectors, stream);
    print_count("gpgpu_n_shmem_bkconflict", total->shared_bank_conflicts, stream);
    print_count("total dram reads", total->dram_read_bytes / gpu->dram_burst_bytes, stream);
    print_count("total dram writes", total->dram_write_bytes / gpu->dram_burst_bytes, stream);
}

typedef struct {
    ws_stats stats;
    uint64_t cycles, reach; /* in which any launch ran, and the end of the latest */
} totals;

static void print_timing(const ws_recorded_launch *launch, const totals *so_far, const ws_gpu *gpu,
                         FILE *stream)
{
    const ws_stats *own = &launch->stats;
    uint64_t l2_sectors = own->l2_read_sectors + own->l2_write_sectors + own->l2_atomic_sectors;

    print_count("gpu_sim_cycle", own->cycles, stream);
    print_ratio("gpu_ipc", (double)own->thread_instructions, (double)own->cycles, "", stream);
    print_count("gpu_tot_sim_cycle", so_far->cycles, stream);
    print_ratio("gpu_tot_ipc", (double)so_far->stats.thread_instructions, (double)so_far->cycles,
                "", stream);
    print_ratio("gpu_occupancy", 100 * ws_metric_value(WS_METRIC_ACHIEVED_OCCUPANCY, gpu, launch),
                1, "%", stream);
    print_ratio("L2_BW", (double)(l2_sectors * WS_SECTOR_BYTES),
                1000 * ws_metric_value(WS_METRIC_TIME_US, gpu, launch), " GB/Sec", stream);
    print_memory(&so_far->stats, gpu, stream);
}

static void print_launch(const ws_recording *recording, const ws_recorded_launch *launch,
                         totals *so_far, FILE *stream)
{
    g_autofree char *name = ws_make_visible(launch->name);

    ws_stats_add(&so_far->stats, &launch->stats);
    so_far->cycles += launch->end - ws_min(ws_max(launch->start, so_far->reach), launch->end);
    so_far->reach = ws_max(so_far->reach, launch->end);
    fprintf(stream, "\nkernel_name = %s\n", name);
    print_count("kernel_launch_uid", launch->number + 1, stream);
    print_count("gpu_sim_insn", launch->stats.thread_instructions, stream);
    print_count("gpu_tot_sim_insn", so_far->stats.thread_instructions, stream);
    print_count("gpgpu_n_tot_w_icount", so_far->stats.warp_instructions, stream);
    if (!recording->functional)
        print_timing(launch, so_far, &recording->gpu, stream);
}

static void print_speed(const ws_recording *recording, const totals *all, FILE *stream)
{
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
    double seconds = CLAMP(recording->host.simulation_seconds, 1e-6, UINT_MAX);
    unsigned whole = (unsigned)ceil(seconds);

    fprintf(stream, "\ngpgpu_simulation_time = %u days, %u hrs, %u min, %u sec (%u sec)\n",
            whole / DAY, whole % DAY / HOUR, whole % HOUR / MINUTE, whole % MINUTE, whole);
    fprintf(stream, "gpgpu_simulation_rate = %.0f (inst/sec)\n",
            (double)all->stats.thread_instructions / seconds);
    if (recording->functional || !all->cycles)
        return;
    fprintf(stream, "gpgpu_simulation_rate = %.0f (cycle/sec)\n", (double)all->cycles / seconds);
    fprintf(stream, "gpgpu_silicon_slowdown = %.0fx\n",
            seconds * recording->gpu.clock_mhz * 1e6 / (double)all->cycles);
}

void ws_print_gpgpusim_report(const ws_recording *recording, FILE *stream)
{
    totals so_far = { 0 };
    bool met_limit = false;

    /* The program's last line may lack its end. */
    fprintf(stream, "\nIn the form of GPGPU-Sim, by warpscope [build warpscope-%s]\n",
            recording->version);
    for (uint32_t i = 0; i < recording->launches.count; i++) {
        print_launch(recording, recording->launches.items[i], &so_far, stream);
        met_limit |= recording->launches.items[i]->status == WS_LAUNCH_LIMIT;
    }
    print_speed(recording, &so_far, stream);
    if (met_limit)
        fputs("GPGPU-Sim: ** break due to reaching the maximum cycles (or instructions) **\n",
              stream);
    /* Scripts take a run without this line for one that crashed. */
    if (recording->finished && (recording->exit_status < WS_EXIT_BAD_INPUT || met_limit))
        fputs("GPGPU-Sim: *** exit detected ***\n", stream);
}
