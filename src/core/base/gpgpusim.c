/* Each option is read with the default that GPGPU-Sim 4 gives it. docs/gpgpu-sim.md has the table.
 */
#include "core/base/gpgpusim.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/base/gpu_keys.h"
#include "core/base/real_text.h"

typedef ws_gpgpusim_option option;

/* Only the first failure is kept, so that only the end need check. */
typedef struct {
    ws_gpgpusim *config;
    ws_error *error;
    bool has_failed;
    unsigned line; /* of the latest option that the file has */
    double core_mhz, crossbar_mhz, l2_mhz, dram_mhz;
} reader;

static option find(reader *in, const char *name, const char *fallback)
{
    option found = ws_gpgpusim_find(&in->config->file, name, fallback);

    in->line = found.line ? found.line : in->line;
    return found;
}

static ws_loc place_of(const reader *in, unsigned line)
{
    return (ws_loc){ in->config->file.path, line, 0 };
}

static double parse(reader *in, option given, const char *text, double least)
{
    ws_loc place = place_of(in, given.line);
    double value;

    if (ws_real_parse(text, &value) && value >= least)
        return value;
    if (!in->has_failed && *text)
        ws_fail(in->error, place, _("%s needs a number of at least %.0f in place of '%s'"),
                given.name, least, text);
    else if (!in->has_failed)
        ws_fail(in->error, place, _("%s lacks a number"), given.name);
    in->has_failed = true;
    return 1;
}

static double part(reader *in, option given, unsigned group, unsigned index, double least)
{
    return parse(in, given, ws_gpgpusim_part_of(given.value, group, index).text, least);
}

static double at_least(reader *in, const char *name, const char *fallback, double least)
{
    option given = find(in, name, fallback);

    return parse(in, given, given.value, least);
}

static double number(reader *in, const char *name, const char *fallback)
{
    return at_least(in, name, fallback, 0);
}

static double count(reader *in, const char *name, const char *fallback)
{
    return at_least(in, name, fallback, 1);
}

static bool is_on(reader *in, const char *name)
{
    option given = find(in, name, "0");

    return !*given.value || parse(in, given, given.value, 0) != 0;
}

static void set_text(reader *in, const char *name, const char *value)
{
    ws_loc place = place_of(in, in->line);
    const ws_gpu_key *key = in->has_failed ? NULL : ws_gpu_key_find(name, place, in->error);

    in->has_failed = !key || !ws_gpu_put(&in->config->gpu, key, value, place, in->error);
}

static void set(reader *in, const char *name, double value)
{
    set_text(in, name, ws_real_format(round(value * 1000) / 1000).text);
}

/* For what GPGPU-Sim allows and our model does not. */
static void set_nearest(reader *in, const char *name, double value)
{
    const ws_gpu_key *key = ws_gpu_key_find(name, WS_NOWHERE, &(ws_error){ 0 });
    double wanted = key->type == WS_KEY_INT ? ceil(value) : value;
    double nearest = fmin(fmax(wanted, key->least), key->greatest);

    if (nearest != wanted)
        ws_error_append(&in->config->remarks, _("%s is %s, since it cannot be %s\n"), name,
                        ws_real_format(nearest).text, ws_real_format(wanted).text);
    set(in, name, nearest);
}

static void remark_on(reader *in, option given, const char *instead)
{
    ws_error_append(&in->config->remarks, _("%s %s is not modelled: %s\n"), given.name,
                    *given.value ? given.value : "1", instead);
}

/* Older files give it only as the cap on PTX. */
static double read_capability(reader *in)
{
    double cap = number(in, "-gpgpu_ptx_force_max_capability", "0");
    double major = number(in, "-gpgpu_compute_capability_major", "0");
    double minor = number(in, "-gpgpu_compute_capability_minor", "0");
    double capability = major ? 10 * major + minor : cap ? cap : 70;

    in->config->max_arch = cap < fmin(capability, 1000) ? (unsigned)cap : 0;
    return capability;
}

/* The shipped GPU of that generation gives the keys of which the file says nothing. */
static bool start_from_base(reader *in)
{
    /* What our model has beyond GPGPU-Sim's, and would add to the figures that the file states. */
    static const char *const plain[][2] = {
        { "validated", "no" },           { "product", "GPU of a gpgpusim.config" },
        { "shared.headroom", "1" },      { "shared.reserved_bytes", "0" },
        { "tlb.miss_latency", "0" },     { "l2.halves", "1" },
        { "l2.latency_spread", "0" },    { "l2.merged_reads", "1" },
        { "dram.refresh_share", "0" },   { "dram.refresh_ns", "0" },
        { "dram.pseudo_channels", "1" }, { "cta.placement", "spread" },
        { "cta.first_sms", "0" },
    };
    double capability = read_capability(in);
    const char *base = capability < 80 ? "v100" : capability < 90 ? "a100" : "h100";

    if (in->has_failed || !ws_gpu_load(&in->config->gpu, base, in->error))
        return false;
    set_nearest(in, "compute_capability", capability);
    for (size_t i = 0; i < WS_COUNT(plain); i++)
        set_text(in, plain[i][0], plain[i][1]);
    return true;
}

static void read_clocks(reader *in)
{
    option clocks = find(in, "-gpgpu_clock_domains", "500:2000:2000:2000");

    in->core_mhz = part(in, clocks, 0, 0, 1);
    in->crossbar_mhz = part(in, clocks, 0, 1, 1);
    in->l2_mhz = part(in, clocks, 0, 2, 1);
    in->dram_mhz = part(in, clocks, 0, 3, 1);
    set(in, "clock_mhz", in->core_mhz);
}

static void read_scheduler(reader *in)
{
    option scheduler = find(in, "-gpgpu_scheduler", "gto");
    ws_gpgpusim_part kind = ws_gpgpusim_part_of(scheduler.value, 0, 0);

    if (strcmp(kind.text, "two_level_active") == 0) {
        set_text(in, "sm.scheduler", "two_level");
        set_nearest(in, "sm.active_warps", part(in, scheduler, 0, 1, 1));
    } else if (strcmp(kind.text, "lrr") == 0 || strcmp(kind.text, "gto") == 0) {
        set_text(in, "sm.scheduler", kind.text);
    } else {
        set_text(in, "sm.scheduler", "gto");
        remark_on(in, scheduler, _("sm.scheduler is gto"));
    }
}

static void read_cores(reader *in)
{
    double per_cluster = count(in, "-gpgpu_n_cores_per_cluster", "3");
    double clusters = count(in, "-gpgpu_n_clusters", "10");

    set(in, "sm.count", clusters * per_cluster);
    if (per_cluster > 1)
        set_nearest(in, "gpc.count", clusters);

    option pipeline = find(in, "-gpgpu_shader_core_pipeline", "1024:32");
    if (part(in, pipeline, 0, 1, 1) != WS_WARP_SIZE && !in->has_failed)
        in->has_failed = !ws_fail(in->error, place_of(in, pipeline.line),
                                  _("only warps of %d threads are modelled"), WS_WARP_SIZE);
    set_nearest(in, "sm.max_warps", floor(part(in, pipeline, 0, 0, WS_WARP_SIZE) / WS_WARP_SIZE));
    set_nearest(in, "sm.max_ctas", count(in, "-gpgpu_shader_cta", "8"));
    set_nearest(in, "sm.subcores", count(in, "-gpgpu_num_sched_per_core", "1"));
    set(in, "sm.registers", count(in, "-gpgpu_shader_registers", "8192"));
    set(in, "launch.cycles", number(in, "-gpgpu_kernel_launch_latency", "0"));
    set_nearest(in, "launch.concurrent", count(in, "-gpgpu_max_concurrent_kernel", "8"));
    read_scheduler(in);
}

/* The options of one kind of unit. Its lists are in the order of the enumeration below. */
typedef struct {
    option latency, initiation;
    double units; /* of an SM */
} pipeline;

enum { ADD, MAXIMUM, MULTIPLY, MULTIPLY_ADD, DIVIDE, SHUFFLE, ONLY = 0 };

static void set_cost(reader *in, const char *class, pipeline unit, unsigned column)
{
    char key[64];

    snprintf(key, sizeof key, "cost.%s.latency", class);
    set_nearest(in, key, part(in, unit.latency, column, 0, 1));
    snprintf(key, sizeof key, "cost.%s.interval", class);
    set_nearest(in, key,
                part(in, unit.initiation, column, 0, 1) * in->config->gpu.sm_subcores / unit.units);
}

/* Without units of its own, an operation runs on others. */
static double units_or(reader *in, const char *name, double others)
{
    double units = number(in, name, "0");

    return units ? units : others;
}

static void read_costs(reader *in)
{
    static const char *const special[] = { "approx", "approx_scaled", "approx_trig", "f32_rcp",
                                           "f32_sqrt" };
    pipeline fp = { find(in, "-ptx_opcode_latency_fp", "1,1,1,1,30"),
                    find(in, "-ptx_opcode_initiation_fp", "1,1,1,1,5"),
                    count(in, "-gpgpu_num_sp_units", "1") };
    pipeline sfu = { find(in, "-ptx_opcode_latency_sfu", "8"),
                     find(in, "-ptx_opcode_initiation_sfu", "8"),
                     count(in, "-gpgpu_num_sfu_units", "1") };
    pipeline integer = { find(in, "-ptx_opcode_latency_int", "1,1,19,25,145"),
                         find(in, "-ptx_opcode_initiation_int", "1,1,4,4,32"),
                         units_or(in, "-gpgpu_num_int_units", fp.units) };
    pipeline dp = { find(in, "-ptx_opcode_latency_dp", "8,8,8,8,335"),
                    find(in, "-ptx_opcode_initiation_dp", "8,8,8,8,130"),
                    units_or(in, "-gpgpu_num_dp_units", sfu.units) };
    /* Its product is 16 by 16 by 16, which is two of ours. */
    pipeline tensor = { find(in, "-ptx_opcode_latency_tesnor", "64"),
                        find(in, "-ptx_opcode_initiation_tensor", "64"),
                        2 * number(in, "-gpgpu_num_tensor_core_units", "0") };

    set_cost(in, "int_add", integer, ADD);
    set_cost(in, "logic", integer, ADD);
    set_cost(in, "int_mul", integer, MULTIPLY);
    set_cost(in, "int_wide", integer, MULTIPLY);
    set_cost(in, "f32", fp, MULTIPLY_ADD);
    set_cost(in, "f64", dp, MULTIPLY_ADD);
    if (*ws_gpgpusim_part_of(integer.latency.value, SHUFFLE, 0).text)
        set_nearest(in, "cost.shuffle.latency", part(in, integer.latency, SHUFFLE, 0, 1));
    if (is_on(in, "-gpgpu_tensor_core_avail") && tensor.units)
        set_cost(in, "tensor", tensor, ONLY);
    for (size_t i = 0; i < WS_COUNT(special); i++)
        set_cost(in, special[i], sfu, ONLY);
    /* All division runs on the special-function units. */
    integer.units = fp.units = dp.units = sfu.units;
    set_cost(in, "int_div", integer, DIVIDE);
    set_cost(in, "f32_div", fp, DIVIDE);
    set_cost(in, "f64_div", dp, DIVIDE);
    set_cost(in, "f64_rcp", dp, DIVIDE);
}

/* The groups of a cache's option. */
enum { GEOMETRY, POLICIES, MSHRS, QUEUES, PORT };

typedef struct {
    option given;
    double kib, ways, line_bytes; /* all 0 for "none" */
} cache;

static cache read_cache(reader *in, const char *name, const char *fallback)
{
    option given = find(in, name, fallback);
    /* Since release 4 a letter comes first, which says whether it has sectors. */
    unsigned first = given.value[0] == 'S' || given.value[0] == 'N';

    if (strcmp(given.value, "none") == 0)
        return (cache){ .given = given };

    double sets = part(in, given, GEOMETRY, first, 1);
    double line_bytes = part(in, given, GEOMETRY, first + 1, 1);
    double ways = part(in, given, GEOMETRY, first + 2, 1);
    return (cache){ given, sets * line_bytes * ways / 1024, ways, line_bytes };
}

/* The sizes that shared memory may have, in KiB, become multiples of the smallest. */
static double carveout_step(reader *in)
{
    option sizes = find(in, "-gpgpu_shmem_option", "0,8");
    double step = 0;

    for (unsigned i = 0; !step && i < 2 && *ws_gpgpusim_part_of(sizes.value, i, 0).text; i++)
        step = part(in, sizes, i, 0, 0);
    return step ? step : 8;
}

static void read_l1(reader *in)
{
    enum { WRITE_ALLOCATION = 3 };
    double shared_kib = ceil(count(in, "-gpgpu_shmem_size", "16384") / 1024);
    double step_kib = carveout_step(in);

    set(in, "shared.max_kib", shared_kib);
    set(in, "shared.step_kib", is_on(in, "-gpgpu_adaptive_cache_config") ? step_kib : shared_kib);
    set(in, "shared.banks", count(in, "-gpgpu_shmem_num_banks", "16"));
    set_nearest(in, "shared.latency", number(in, "-gpgpu_smem_latency", "3"));
    set_nearest(in, "l1.latency", number(in, "-gpgpu_l1_latency", "1"));
    set_nearest(in, "l1.tags_per_cycle", count(in, "-gpgpu_l1_banks", "1"));

    cache l1 = read_cache(in, "-gpgpu_cache:dl1", "none");
    double unified_kib = number(in, "-gpgpu_unified_l1d_size", "0");

    set(in, "l1.size_kib", unified_kib ? unified_kib : shared_kib + fmax(ceil(l1.kib), 1));
    set_nearest(in, "l1.ways", l1.kib ? l1.ways : 1);
    if (!l1.kib) {
        remark_on(in, l1.given, _("L1 is what shared memory leaves, and 1 KiB"));
        return;
    }
    set_nearest(in, "l1.mshrs", part(in, l1.given, MSHRS, 1, 1));
    set_text(in, "l1.stores",
             *ws_gpgpusim_part_of(l1.given.value, POLICIES, WRITE_ALLOCATION).text == 'N'
                 ? "no_allocate"
                 : "allocate");
}

static void read_small_caches(reader *in)
{
    static const char *const without_misses[] = {
        "icache.miss_latency=1", "icache.jump_latency=0",   "icache.start_latency=0",
        "icache.far_latency=0",  "constant.miss_latency=1", "constant.fill_latency=0",
    };

    set_nearest(in, "icache.size_kib", read_cache(in, "-gpgpu_cache:il1", "4:256:4").kib);
    set_nearest(in, "constant.size_kib", read_cache(in, "-gpgpu_const_cache:l1", "64:64:2").kib);
    if (is_on(in, "-gpgpu_perfect_inst_const_cache"))
        for (size_t i = 0; i < WS_COUNT(without_misses) && !in->has_failed; i++)
            in->has_failed = !ws_gpu_set(&in->config->gpu, without_misses[i], in->error);
}

/* A channel's sub-partitions become one slice with the size and the bandwidth of all. */
static void read_l2(reader *in, double channels)
{
    double slices = count(in, "-gpgpu_n_sub_partition_per_mchannel", "1");
    double ticks = slices * in->l2_mhz / in->core_mhz;
    cache l2 = read_cache(in, "-gpgpu_cache:dl2", "64:128:8");
    double port_bytes = *ws_gpgpusim_part_of(l2.given.value, PORT, 0).text
                            ? part(in, l2.given, PORT, 0, 1)
                            : fmax(l2.line_bytes, WS_SECTOR_BYTES);

    if (!l2.kib)
        remark_on(in, l2.given, _("L2 has 1 KiB for each channel"));
    set(in, "l2.size_kib", ceil(channels * (l2.kib ? slices * l2.kib : 1)));
    set_nearest(in, "l2.ways", l2.kib ? l2.ways : 1);
    set_nearest(in, "l2.request_cycles", 1 / ticks);
    set_nearest(in, "l2.read_bytes", port_bytes * ticks);
    set_nearest(in, "l2.write_bytes", port_bytes * ticks);
}

static void read_crossbar(reader *in)
{
    double flit = count(in, "-icnt_flit_size", "32");
    /* What a flit has beyond whole sectors is the header. */
    double bytes = flit < WS_SECTOR_BYTES ? flit : flit - fmod(flit, WS_SECTOR_BYTES);
    option older = find(in, "-rop_latency", "85");
    double round_trip =
        older.line ? parse(in, older, older.value, 0) : number(in, "-gpgpu_l2_rop_latency", "85");
    /* Most of it goes to the crossbar, whose round trip is the length of a window. */
    double one_way = fmax(floor(round_trip * 3 / 8), 1);

    set_nearest(in, "crossbar.latency", one_way);
    set_nearest(in, "l2.latency", round_trip - 2 * one_way);
    set_nearest(in, "crossbar.request_bytes", bytes * in->crossbar_mhz / in->core_mhz);
    set_nearest(in, "crossbar.reply_bytes", bytes * in->crossbar_mhz / in->core_mhz);
}

/* The timings are NAME=VALUE pairs, or bare values in a fixed order. */
static double dram_timing(reader *in, option timings, const char *name, unsigned place)
{
    if (!strchr(timings.value, '='))
        return part(in, timings, 0, place, 0);
    for (const char *at = timings.value; *(at += strspn(at, ":; \t\r\n")); at += strcspn(at, ":;"))
        if (strncmp(at, name, strlen(name)) == 0 && at[strlen(name)] == '=')
            return parse(in, timings, ws_gpgpusim_part_of(at + strlen(name) + 1, 0, 0).text, 0);
    if (!in->has_failed)
        ws_fail(in->error, place_of(in, timings.line), _("%s lacks %s"), timings.name, name);
    in->has_failed = true;
    return 1;
}

static void read_dram_timings(reader *in)
{
    enum { BANKS, CCD, RRD, RCD, RAS, RP, RC, CL, WL, CDLR };
    double queue_ns = number(in, "-dram_latency", "30") * 1000 / in->core_mhz;
    double tick_ns = 1000 / in->dram_mhz;
    option timings = find(in, "-gpgpu_dram_timing_opt", "4:2:8:12:21:13:34:9:4:5");
    double column = dram_timing(in, timings, "CL", CL);

    set_nearest(in, "dram.banks", dram_timing(in, timings, "nbk", BANKS));
    set_nearest(in, "dram.latency_ns", queue_ns + column * tick_ns);
    set_nearest(in, "dram.activate_ns",
                (dram_timing(in, timings, "RP", RP) + dram_timing(in, timings, "RCD", RCD)) *
                    tick_ns);
    set_nearest(in, "dram.row_interval_ns", dram_timing(in, timings, "RRD", RRD) * tick_ns);
    /* The mean of a turn to writing, CL + 2 - WL, and of the turn back, WL + CDLR. */
    set_nearest(in, "dram.turnaround_ns",
                (column + 2 + dram_timing(in, timings, "CDLR", CDLR)) / 2 * tick_ns);
}

/* "dramid@N;" names the lowest bit that picks the channel. The letters C and S after it stand for
 * the bits of an address within a row. */
static void read_address_mapping(reader *in)
{
    static const char lead[] = "dramid@";
    option mapping = find(in, "-gpgpu_mem_addr_mapping", "");
    const char *semicolon = strchr(mapping.value, ';');
    int row_bits = 0;

    if (strncmp(mapping.value, lead, strlen(lead)) == 0)
        set_nearest(in, "l2.interleave_bytes",
                    exp2(parse(in, mapping,
                               ws_gpgpusim_part_of(mapping.value + strlen(lead), 0, 0).text, 0)));
    for (const char *bit = semicolon ? semicolon : mapping.value; *bit; bit++)
        row_bits += strchr("CcSs", *bit) != NULL;
    if (row_bits)
        set_nearest(in, "dram.row_bytes", ldexp(1, row_bits));
}

static void read_dram(reader *in, double channels)
{
    double bus_bytes =
        count(in, "-gpgpu_dram_buswidth", "4") * count(in, "-gpgpu_n_mem_per_ctrlr", "1");
    double queue = number(in, "-gpgpu_frfcfs_dram_sched_queue_size", "0");
    bool prefers_open_rows = number(in, "-gpgpu_dram_scheduler", "1") != 0;

    set(in, "dram.bus_bits", 8 * bus_bytes * channels);
    set(in, "dram.clock_mhz", in->dram_mhz * count(in, "-dram_data_command_freq_ratio", "2") / 2);
    set_nearest(in, "dram.burst_bytes", bus_bytes * count(in, "-gpgpu_dram_burst_length", "4"));
    /* A size of 0 stands for no limit. */
    set_nearest(in, "dram.queue", !prefers_open_rows ? 1 : queue ? queue : 256);
    read_dram_timings(in);
    read_address_mapping(in);
}

static void read_memory(reader *in)
{
    double channels = count(in, "-gpgpu_n_mem", "8");

    set(in, "dram.channels", channels);
    read_crossbar(in);
    read_l2(in, channels);
    read_dram(in, channels);
}

static void read_controls(reader *in)
{
    /* While they are off, nothing is lost. */
    static const char *const lacking[][2] = {
        { "-gpgpu_ptx_convert_to_ptxplus", N_("the PTX is simulated") },
        { "-power_simulation_enabled", N_("there are no figures for power") },
        { "-gpgpu_gmem_skip_L1D", N_("global loads use L1") },
        { "-gpgpu_cache:dl2_texture_only", N_("L2 holds all data") },
        { "-gpgpu_perfect_mem", N_("memory takes its time") },
        { "-l2_ideal", N_("memory takes its time") },
        { "-gpgpu_max_insn", N_("only a limit in cycles stops a run") },
        { "-gpgpu_max_cta", N_("only a limit in cycles stops a run") },
        { "-gpgpu_max_completed_cta", N_("only a limit in cycles stops a run") },
    };
    const double most_cycles = 1e18;

    in->config->functional = is_on(in, "-gpgpu_ptx_sim_mode");
    in->config->cold = is_on(in, "-gpgpu_flush_l2_cache");
    in->config->max_cycles = (uint64_t)fmin(number(in, "-gpgpu_max_cycle", "0"), most_cycles);
    for (size_t i = 0; i < WS_COUNT(lacking); i++)
        if (is_on(in, lacking[i][0]))
            remark_on(in, find(in, lacking[i][0], ""), _(lacking[i][1]));
    if (!is_on(in, "-gpgpu_flush_l1_cache"))
        remark_on(in, find(in, "-gpgpu_flush_l1_cache", "0"), _("L1 is empty at each launch"));
}

bool ws_gpgpusim_read(ws_gpgpusim *config, const char *path, ws_error *error)
{
    reader in = { .config = config, .error = error };
    ws_error broken;

    memset(config, 0, sizeof *config);
    if (!ws_gpgpusim_file_read(&config->file, path, error) || !start_from_base(&in))
        return false;
    read_clocks(&in);
    read_cores(&in);
    read_costs(&in);
    read_l1(&in);
    read_small_caches(&in);
    read_memory(&in);
    read_controls(&in);
    return !in.has_failed && (ws_gpu_validate(&config->gpu, &broken) ||
                              ws_fail(error, place_of(&in, 0), "%s", broken.message));
}

void ws_gpgpusim_free(ws_gpgpusim *config)
{
    ws_gpgpusim_file_free(&config->file);
}

bool ws_gpgpusim_load_gpu(ws_gpu *gpu, const char *path, ws_error *error)
{
    ws_gpgpusim config;
    bool ok = ws_gpgpusim_read(&config, path, error);

    if (ok)
        memcpy(gpu, &config.gpu, sizeof *gpu);
    ws_gpgpusim_free(&config);
    return ok;
}
