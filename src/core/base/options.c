#include "core/base/options.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/gpgpusim.h"
#include "core/base/gpu_keys.h"
#include "core/base/launch_list.h"
#include "core/base/nearest.h"
#include "core/base/real_text.h"
#include "core/base/thread_choice.h"

static const char *const modes[] = { "timing", "functional", NULL };
static const char *const vector_levels[] = { "portable", "avx2", "avx512", NULL };

static bool parse_count(const char *option, const char *text, uint64_t greatest, uint64_t *count,
                        ws_error *error)
{
    errno = 0;
    *count = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || errno || *count < 1 || *count > greatest)
        return ws_fail(error, WS_NOWHERE,
                       _("%s needs a whole number from 1 to %" PRIu64 ", not '%s'"), option,
                       greatest, text);
    return true;
}

static bool parse_choice(const char *option, const char *text, const char *const *choices,
                         int *choice, ws_error *error)
{
    ws_nearest nearest = { .typed = text };

    for (int i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            *choice = i;
            return true;
        }
        ws_nearest_offer(&nearest, choices[i]);
    }
    ws_fail(error, WS_NOWHERE, _("%s cannot be '%s'; the choices are "), option, text);
    for (int i = 0; choices[i]; i++)
        ws_error_append(error, "%s%s", i ? ", " : "", choices[i]);
    return ws_nearest_suggest(&nearest, error);
}

static bool replace_text(char **text, const char *value, ws_error *error)
{
    free(*text);
    *text = strdup(value);
    return *text || ws_fail_no_memory(error);
}

static bool apply_gpu(ws_options *options, const char *value, ws_error *error)
{
    return replace_text(&options->gpu, value, error);
}

static bool apply_set(ws_options *options, const char *value, ws_error *error)
{
    char **settings = reallocarray(options->settings, options->setting_count + 1, sizeof(char *));

    if (!settings)
        return ws_fail_no_memory(error);
    options->settings = settings;
    settings[options->setting_count] = NULL;
    return replace_text(&settings[options->setting_count++], value, error);
}

static bool apply_mode(ws_options *options, const char *value, ws_error *error)
{
    int mode = 0;

    if (!parse_choice("--mode", value, modes, &mode, error))
        return false;
    options->functional = mode;
    options->has_mode = true;
    return true;
}

static bool apply_threads(ws_options *options, const char *value, ws_error *error)
{
    uint64_t threads;

    if (!parse_count("--threads", value, WS_MAX_THREADS, &threads, error))
        return false;
    options->threads = (unsigned)threads;
    return true;
}

static bool apply_cold(ws_options *options, const char *value, ws_error *error)
{
    (void)value, (void)error;
    options->cold = true;
    return true;
}

static bool apply_time(ws_options *options, const char *value, ws_error *error)
{
    const char *earlier = options->timed ? options->timed : "";
    char *list;

    if (!ws_launch_list_check(value, error)) {
        ws_error cause = *error;

        return ws_fail(error, WS_NOWHERE, "--time: %s", cause.message);
    }
    if (asprintf(&list, "%s%s%s", earlier, *earlier ? "," : "", value) < 0)
        return ws_fail_no_memory(error);
    free(options->timed);
    options->timed = list;
    return true;
}

static bool apply_sample(ws_options *options, const char *value, ws_error *error)
{
    (void)value, (void)error;
    options->samples = true;
    return true;
}

static bool apply_projection(ws_options *options, const char *value, ws_error *error)
{
    (void)value, (void)error;
    options->projects = true;
    return true;
}

static bool apply_check(ws_options *options, const char *value, ws_error *error)
{
    static const char *const checks[] = { "race", NULL };
    int check;

    options->check_races = true;
    return parse_choice("--check", value, checks, &check, error);
}

static bool apply_allow_overruns(ws_options *options, const char *value, ws_error *error)
{
    (void)value, (void)error;
    options->allow_overruns = true;
    return true;
}

static bool apply_max_cycles(ws_options *options, const char *value, ws_error *error)
{
    return parse_count("--max-cycles", value, INT64_MAX, &options->max_cycles, error);
}

static bool apply_vector_level(ws_options *options, const char *value, ws_error *error)
{
    return parse_choice("--vector-level", value, vector_levels, &options->vector_level, error);
}

/* What follows the number of a size: nothing, or such as M, MB or MiB. Gives 0 for anything else.
 */
static uint64_t unit_bytes(const char *unit)
{
    static const char prefixes[] = "kKmMgG";
    const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    bool is_binary = prefix && strcasecmp(unit + 1, "iB") == 0;
    uint64_t bytes = 1;

    for (const char *each = prefixes; prefix && each <= prefix; each += 2)
        bytes *= is_binary ? 1024 : 1000;
    unit += prefix != NULL;
    return is_binary || !*unit || strcasecmp(unit, "B") == 0 ? bytes : 0;
}

static bool apply_snapshots(ws_options *options, const char *value, ws_error *error)
{
    const double most_bytes = 1e15;
    size_t length = strspn(value, "0123456789.");
    uint64_t unit = unit_bytes(value + length + strspn(value + length, " "));
    char digits[32];
    double count;

    snprintf(digits, sizeof digits, "%.*s", (int)ws_min(length, sizeof digits), value);
    if (!unit || !ws_real_parse(digits, &count) || count * (double)unit > most_bytes)
        return ws_fail(error, WS_NOWHERE,
                       _("--snapshots needs a size such as 500M or 2G, or 0 for none, not '%s'"),
                       value);
    options->snapshot_bytes = (uint64_t)(count * (double)unit);
    return true;
}

static bool is_number(const char *text)
{
    return !text[strspn(text, "0123456789")];
}

bool ws_capture_is_of(const ws_capture_request *request, uint64_t number, const char *kernel)
{
    if (is_number(request->launch))
        return strtoull(request->launch, NULL, 10) == number;
    return ws_is_kernel_named(kernel, request->launch);
}

/* The program may change its working folder before it gets to the path. */
static bool replace_path(const char *option, char **path, const char *value, ws_error *error)
{
    const size_t room_for_suffixes = NAME_MAX + 2;
    char folder[PATH_MAX] = "";

    if (value[0] != '/' && !getcwd(folder, sizeof folder))
        return ws_fail(error, WS_NOWHERE, _("cannot find the working folder: %s"), strerror(errno));
    if (strlen(folder) + strlen(value) + room_for_suffixes >= PATH_MAX)
        return ws_fail(error, WS_NOWHERE, "%s: %s", option, strerror(ENAMETOOLONG));
    free(*path);
    if (asprintf(path, "%s%s%s", folder, *folder ? "/" : "", value) < 0)
        *path = NULL;
    return *path || ws_fail_no_memory(error);
}

static bool apply_capture(ws_options *options, const char *value, ws_error *error)
{
    const char *equals = strchr(value, '='), *extension = strrchr(value, '.');
    uint64_t number;

    if (!equals || equals == value || !extension || strcmp(extension, ".launch") != 0)
        return ws_fail(error, WS_NOWHERE,
                       _("--capture needs a launch's number or kernel and a launch file, as in "
                         "3=slow.launch, not '%s'"),
                       value);

    ws_capture_request *all =
        reallocarray(options->captures, options->capture_count + 1, sizeof *all);
    if (!all)
        return ws_fail_no_memory(error);
    options->captures = all;

    ws_capture_request *added = &all[options->capture_count++];
    *added = (ws_capture_request){ .launch = strndup(value, equals - value) };
    if (!added->launch)
        return ws_fail_no_memory(error);
    if (!replace_path("--capture", &added->path, equals + 1, error))
        return false;
    return !is_number(added->launch) ||
           parse_count("--capture", added->launch, INT64_MAX, &number, error);
}

static bool apply_max_arch(ws_options *options, const char *value, ws_error *error)
{
    const uint64_t greatest = 999;
    const char *number = !strncmp(value, "sm_", 3)        ? value + 3
                         : !strncmp(value, "compute_", 8) ? value + 8
                                                          : value;
    uint64_t architecture;

    if (!parse_count("--max-arch", number, greatest, &architecture, error))
        return ws_fail(error, WS_NOWHERE,
                       _("--max-arch needs an architecture, such as 80 or sm_80, not '%s'"), value);
    options->max_arch = (unsigned)architecture;
    return true;
}

static bool apply_plugin(ws_options *options, const char *value, ws_error *error)
{
    for (size_t i = 0; i < WS_MAX_PLUGINS; i++)
        if (!options->plugins[i])
            return replace_path("--plugin", &options->plugins[i], value, error);
    return ws_fail(error, WS_NOWHERE, _("a GPU can have at most %d plugins"), WS_MAX_PLUGINS);
}

static bool apply_allow_plugins(ws_options *options, const char *value, ws_error *error)
{
    (void)value, (void)error;
    options->allow_plugins = true;
    return true;
}

static bool apply_keep(ws_options *options, const char *value, ws_error *error)
{
    return replace_path("--keep", &options->keep, value, error);
}

static bool apply_substitute(ws_options *options, const char *value, ws_error *error)
{
    DIR *folder = opendir(value);

    if (!folder)
        return ws_fail(error, (ws_loc){ .file = value },
                       _("--substitute needs a folder that --keep has filled: %s"),
                       strerror(errno));
    closedir(folder);
    return replace_path("--substitute", &options->substitute, value, error);
}

static bool apply_trace_thread(ws_options *options, const char *value, ws_error *error)
{
    const char *equals = strchrnul(value, '=');
    ws_thread_choice choice;

    free(options->traced_thread);
    free(options->thread_trace);
    options->thread_trace = NULL;
    options->traced_thread = strndup(value, equals - value);
    if (!options->traced_thread)
        return ws_fail_no_memory(error);
    return ws_thread_choice_parse(options->traced_thread, &choice, error) &&
           (!*equals || replace_path("--trace-thread", &options->thread_trace, equals + 1, error));
}

const ws_option ws_option_table[] = {
    { "--gpu", "NAME|FILE", N_("GPU description; h100 by default"), apply_gpu },
    { "--set", "KEY=VALUE", N_("Override one key of the description; repeatable"), apply_set },
    { "--plugin", "FILE", N_("Add a policy or an observer to the GPU; repeatable"), apply_plugin },
    { "--allow-plugins", NULL, N_("Let the GPU description load the code that it names"),
      apply_allow_plugins },
    { "--mode", "timing|functional", N_("Count cycles, the default, or only compute the results"),
      apply_mode },
    { "--threads", "N", N_("The most host threads; by default the usable cores"), apply_threads },
    { "--cold", NULL, N_("Empty the caches before each launch"), apply_cold },
    { "--time", "LAUNCHES", N_("Time only these, as in 3,7-9,gemm; the rest run functionally"),
      apply_time },
    { "--sample", NULL, N_("Time a few launches of each kernel, and estimate the others"),
      apply_sample },
    { "--projection", NULL, N_("Report the speed-up to expect on more cores"), apply_projection },
    { "--max-cycles", "N", N_("Stop after N cycles of launches in all; timing mode only"),
      apply_max_cycles },
    { "--capture", "LAUNCH=FILE",
      N_("Save a launch, by number or kernel, as a launch file; repeatable"), apply_capture },
    { "--max-arch", "N", N_("Of a program's PTX versions, take none above sm_N"), apply_max_arch },
    { "--keep", "FOLDER", N_("Save the program's PTX, and a listing of each lowered kernel"),
      apply_keep },
    { "--substitute", "FOLDER", N_("Run the PTX that --keep saved there, with your edits"),
      apply_substitute },
    { "--trace-thread", "LAUNCH:CTA:THREAD[=FILE]", N_("List one thread's instructions and values"),
      apply_trace_thread },
    { "--check", "race", N_("Also look for shared-memory races and reads of unwritten memory"),
      apply_check },
    { "--allow-overruns", NULL, N_("Only warn of an overrun that a real GPU would not notice"),
      apply_allow_overruns },
    { "--snapshots", "SIZE", N_("Room for snapshots in a recording; 48M by default, 0 for none"),
      apply_snapshots },
    { "--vector-level", "portable|avx2|avx512",
      N_("The host's vector instructions; by default the best that it has"), apply_vector_level },
};

const size_t ws_option_count = WS_COUNT(ws_option_table);

unsigned ws_usable_cores(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) ? 1
                                                      : ws_min(CPU_COUNT(&cores), WS_MAX_THREADS);
}

void ws_options_init(ws_options *options)
{
    *options = (ws_options){ .threads = ws_usable_cores(),
                             .vector_level = WS_BEST_VECTOR_LEVEL,
                             .snapshot_bytes = WS_DEFAULT_SNAPSHOTS };
}

/* Calls `visit` on every string that the options own, even after one call has failed. */
static bool visit_texts(ws_options *options, bool (*visit)(char **text))
{
    char **texts[] = { &options->gpu,           &options->keep,         &options->substitute,
                       &options->traced_thread, &options->thread_trace, &options->run_directory,
                       &options->timed };
    bool ok = true;

    for (size_t i = 0; i < WS_COUNT(texts); i++)
        ok &= visit(texts[i]);
    for (size_t i = 0; i < options->setting_count; i++)
        ok &= visit(&options->settings[i]);
    for (size_t i = 0; i < WS_MAX_PLUGINS; i++)
        ok &= visit(&options->plugins[i]);
    for (size_t i = 0; i < options->capture_count; i++) {
        ok &= visit(&options->captures[i].launch);
        ok &= visit(&options->captures[i].path);
    }
    return ok;
}

static bool free_text(char **text)
{
    free(*text);
    return true;
}

void ws_options_free(ws_options *options)
{
    visit_texts(options, free_text);
    free(options->captures);
    free(options->settings);
    *options = (ws_options){ 0 };
}

static bool own_text(char **text)
{
    return !*text || (*text = strdup(*text));
}

static void *duplicate_items(const void *items, size_t count, size_t size)
{
    void *copy = calloc(count + 1, size);

    return copy && count ? memcpy(copy, items, count * size) : copy;
}

bool ws_options_duplicate(ws_options *copy, const ws_options *options)
{
    *copy = *options;
    copy->settings = duplicate_items(options->settings, options->setting_count, sizeof(char *));
    copy->captures =
        duplicate_items(options->captures, options->capture_count, sizeof(ws_capture_request));

    bool has_lists = copy->settings && copy->captures;
    if (!has_lists)
        copy->setting_count = copy->capture_count = 0;
    return visit_texts(copy, own_text) && has_lists;
}

bool ws_options_check(const ws_options *options, ws_error *error)
{
    if (options->functional && options->max_cycles)
        return ws_fail(error, WS_NOWHERE,
                       _("--max-cycles needs timing mode; functional mode counts no cycles"));
    if (options->functional && (options->timed || options->samples))
        return ws_fail(error, WS_NOWHERE,
                       _("--time and --sample need timing mode; functional mode times nothing"));
    return true;
}

static bool follow_mode_variable(ws_options *options, ws_error *error)
{
    static const char name[] = "PTX_SIM_MODE_FUNC", *const values[] = { "0", "1", NULL };
    const char *value = getenv(name);
    int mode = 0;

    return options->has_mode || !value || !*value ||
           (parse_choice(name, value, values, &mode, error) &&
            apply_mode(options, modes[mode], error));
}

bool ws_options_follow_gpgpusim(ws_options *options, ws_error *error)
{
    ws_gpgpusim config;

    if (!follow_mode_variable(options, error))
        return false;
    if (!options->gpu || !ws_is_gpgpusim_file(options->gpu))
        return true;

    bool ok = ws_gpgpusim_read(&config, options->gpu, error);
    if (!options->has_mode)
        options->functional = config.functional;
    if (!options->max_cycles && !options->functional)
        options->max_cycles = config.max_cycles;
    if (!options->max_arch)
        options->max_arch = config.max_arch;
    options->cold |= config.cold;
    ws_gpgpusim_free(&config);
    return ok;
}

bool ws_options_from_environment(ws_options *options, ws_error *error)
{
    const char *text = getenv(WS_OPTIONS_VARIABLE);
    const char *directory = getenv(WS_RUN_DIRECTORY_VARIABLE);

    ws_options_init(options);
    if (directory && *directory && !replace_text(&options->run_directory, directory, error))
        return false;
    /* A launcher has followed GPGPU-Sim's settings already, and its word is the last. */
    if (!text || ws_options_parse(options, text, error))
        return options->run_directory ||
               (ws_options_follow_gpgpusim(options, error) && ws_options_check(options, error));
    strcpy(error->file, WS_OPTIONS_VARIABLE);
    return false;
}

static void put_quoted(FILE *stream, const char *before, const char *value)
{
    fprintf(stream, "%s'", before);
    for (; *value; value++) {
        if (*value == '\'')
            fputs("'\\''", stream);
        else
            fputc(*value, stream);
    }
    fputc('\'', stream);
}

char *ws_options_format(const ws_options *options)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);

    if (!stream)
        return NULL;
    fprintf(stream, "--mode=%s --threads=%u", modes[options->functional], options->threads);
    if (options->gpu)
        put_quoted(stream, " --gpu=", options->gpu);
    for (size_t i = 0; i < options->setting_count; i++)
        put_quoted(stream, " --set=", options->settings[i]);
    for (size_t i = 0; i < WS_MAX_PLUGINS && options->plugins[i]; i++)
        put_quoted(stream, " --plugin=", options->plugins[i]);
    if (options->allow_plugins)
        fputs(" --allow-plugins", stream);
    for (size_t i = 0; i < options->capture_count; i++) {
        put_quoted(stream, " --capture=", options->captures[i].launch);
        put_quoted(stream, "=", options->captures[i].path);
    }
    if (options->max_arch)
        fprintf(stream, " --max-arch=%u", options->max_arch);
    if (options->keep)
        put_quoted(stream, " --keep=", options->keep);
    if (options->substitute)
        put_quoted(stream, " --substitute=", options->substitute);
    if (options->traced_thread)
        put_quoted(stream, " --trace-thread=", options->traced_thread);
    if (options->thread_trace)
        put_quoted(stream, "=", options->thread_trace);
    if (options->timed)
        put_quoted(stream, " --time=", options->timed);
    if (options->samples)
        fputs(" --sample", stream);
    if (options->projects)
        fputs(" --projection", stream);
    if (options->cold)
        fputs(" --cold", stream);
    if (options->check_races)
        fputs(" --check=race", stream);
    if (options->allow_overruns)
        fputs(" --allow-overruns", stream);
    if (options->max_cycles)
        fprintf(stream, " --max-cycles=%" PRIu64, options->max_cycles);
    if (options->snapshot_bytes != WS_DEFAULT_SNAPSHOTS)
        fprintf(stream, " --snapshots=%" PRIu64, options->snapshot_bytes);
    if (options->vector_level != WS_BEST_VECTOR_LEVEL)
        fprintf(stream, " --vector-level=%s", vector_levels[options->vector_level]);
    if (fclose(stream) == 0)
        return text;
    free(text);
    return NULL;
}

bool ws_options_open_gpu(const ws_options *options, ws_gpu *gpu, ws_plugins *plugins,
                         ws_error *error)
{
    if (!ws_gpu_load(gpu, options->gpu ? options->gpu : WS_DEFAULT_GPU, error))
        return false;
    for (size_t i = 0; i < WS_MAX_PLUGINS && options->plugins[i]; i++)
        if (!ws_plugin_list_add_file(&gpu->plugins, options->plugins[i], error))
            return false;
    for (size_t i = 0; i < options->setting_count; i++)
        if (!ws_gpu_set(gpu, options->settings[i], error))
            return false;
    return ws_gpu_validate(gpu, error) &&
           ws_plugins_open(plugins, &gpu->plugins, options->allow_plugins, error);
}

bool ws_options_load_gpu(const ws_options *options, ws_gpu *gpu, ws_error *error)
{
    ws_plugins plugins = { 0 };
    bool ok = ws_options_open_gpu(options, gpu, &plugins, error);

    ws_plugins_close(&plugins);
    return ok;
}
