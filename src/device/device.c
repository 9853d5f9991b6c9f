/* The life of a device, and what can be asked of it as a whole. */
#include "device/device.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/paths.h"
#include "device/children/children.h"
#include "device/running.h"

static const ws_limits first_limits = { .stack = 1 << 10, .heap = 8 << 20 };

static struct {
    pthread_once_t once;
    warpscope_device *_Atomic device;
    ws_error error; /* why there is none */
} the_default = { .once = PTHREAD_ONCE_INIT };

static void enter_default_mode(fenv_t *saved)
{
    fegetenv(saved);
    fesetenv(FE_DFL_ENV);
}

bool ws_device_try_lock(warpscope_device *device)
{
    if (!device || device->process != getpid() || pthread_mutex_lock(&device->lock) != 0)
        return false;
    enter_default_mode(&device->host_environment);
    device->entries++;
    return true;
}

warpscope_status ws_device_lock(warpscope_device *device)
{
    if (ws_device_try_lock(device))
        return WARPSCOPE_OK;
    if (!device)
        return ws_invalid(NULL, _("the device is null"));
    return warpscope_report(
        NULL, WARPSCOPE_UNSUPPORTED, "%s",
        device->process != getpid()
            ? _("a GPU that was used before fork() cannot be used in the child")
            : _("the GPU was called from a signal handler while it was at work"));
}

void ws_device_unlock(warpscope_device *const *device)
{
    fesetenv(&(*device)->host_environment);
    pthread_mutex_unlock(&(*device)->lock);
}

warpscope_status ws_device_status(const warpscope_device *device)
{
    return device->end.cause ? ws_recall(&device->end) : WARPSCOPE_OK;
}

static void stop_engine(warpscope_device *device)
{
    if (device->monitor)
        ws_monitor_close(device->monitor);
    if (device->engine)
        ws_engine_free(device->engine);
    ws_journal_close(device->journal);
    device->journal = NULL;
    device->monitor = NULL;
    device->engine = NULL;
}

static void free_device(warpscope_device *device)
{
    stop_engine(device);
    ws_plugins_close(&device->plugins);
    ws_checks_free(device->checks);
    ws_memory_destroy(&device->memory);
    ws_options_free(&device->options);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

/* A snapshot would lack what plugins remember. */
static void open_journal(warpscope_device *device)
{
    const char *directory = device->options.run_directory;
    char path[PATH_MAX];

    if (directory && !device->gpu.plugins.count &&
        snprintf(path, sizeof path, "%s/" WS_SNAPSHOT_FILE_NAME, directory) < PATH_MAX)
        device->journal = ws_journal_open(device, path);
}

static bool start_device(warpscope_device *device, const char *text, ws_error *error)
{
    ws_options *options = &device->options;

    ws_options_init(options);
    if (device->is_default ? !ws_options_from_environment(options, error)
                           : !ws_options_parse(options, text ? text : "", error))
        return false;
    if (options->vector_level > (int)ws_best_level())
        return ws_fail(error, WS_NOWHERE,
                       _("--vector-level asks for instructions that this processor lacks"));
    if (!ws_options_open_gpu(options, &device->gpu, &device->plugins, error))
        return false;
    ws_memory_init(&device->memory, (uint64_t)device->gpu.dram_mib << 20);
    if (options->check_races || options->allow_overruns) {
        device->checks = ws_checks_create(device->gpu.sm_count, options->allow_overruns);
        if (!device->checks)
            return ws_fail_no_memory(error);
    }
    device->monitor = ws_monitor_open(options, &device->gpu, error);
    if (!device->monitor)
        return false;
    open_journal(device);

    /* Threads that share a core only push each other's SMs out of its caches. */
    unsigned threads = ws_min(options->threads, ws_usable_cores());

    device->engine = ws_engine_create(&device->gpu, &device->memory,
                                      (ws_engine_options){ .functional = options->functional,
                                                           .cold = options->cold,
                                                           .projects = options->projects,
                                                           .threads = threads,
                                                           .max_cycles = options->max_cycles,
                                                           .output = stdout,
                                                           .plugins = &device->plugins },
                                      error);
    return device->engine != NULL;
}

/* Null on failure, which it reports. */
static warpscope_device *make_device(bool is_default, const char *options, ws_error *error)
{
    warpscope_device *device = calloc(1, sizeof *device);
    fenv_t host_environment;

    if (!device) {
        ws_fail_no_memory(error);
        ws_problem(NULL, error, NULL);
        return NULL;
    }
    device->is_default = is_default;
    device->process = getpid();
    device->limits = first_limits;
    device->lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    ws_queue_init(device);
    enter_default_mode(&host_environment);
    if (!start_device(device, options, error)) {
        ws_problem(device, error, NULL);
        free_device(device);
        device = NULL;
    }
    fesetenv(&host_environment);
    return device;
}

warpscope_status warpscope_device_create(const char *options, warpscope_device **device)
{
    ws_error error;

    *device = make_device(false, options, &error);
    return *device ? WARPSCOPE_OK : ws_recall(&error);
}

void warpscope_device_destroy(warpscope_device *device)
{
    if (!device || device->is_default || device->process != getpid())
        return;
    ws_idle_stop(device);
    warpscope_device_reset(device);
    free_device(device);
}

static void make_default(void)
{
    the_default.device = make_device(true, NULL, &the_default.error);
}

warpscope_status warpscope_default_device(warpscope_device **device)
{
    pthread_once(&the_default.once, make_default);
    *device = the_default.device;
    return *device ? WARPSCOPE_OK : ws_recall(&the_default.error);
}

/* The device and its memory stay, since other threads may still be using them. */
__attribute__((destructor)) static void finish_default(void)
{
    warpscope_device *device = the_default.device;

    ws_idle_stop(device);
    if (!ws_device_try_lock(device))
        return;
    ws_wait_for_all(device);
    if (!device->end.cause)
        ws_fail_as(&device->end, WS_CAUSE_STOPPED, WS_NOWHERE, _("the process is exiting"));
    ws_abandon_launches(device);
    stop_engine(device);
    ws_device_unlock(&device);
}

warpscope_status warpscope_device_wait(warpscope_device *device)
{
    WS_HOLD(device);
    return ws_wait_for_all(device);
}

warpscope_status warpscope_device_reset(warpscope_device *device)
{
    WS_HOLD(device);
    warpscope_status status = ws_wait_for_all(device);

    if (device->queue.unfinished)
        return status;
    while (!LIST_EMPTY(&device->modules))
        ws_unload_module(LIST_FIRST(&device->modules));
    ws_free_streams_and_events(device);
    ws_free_allocations(device);
    ws_heap_close(&device->heap, &device->memory);
    ws_reset_device_runtime(device);
    device->limits = first_limits;
    return status;
}

warpscope_status warpscope_device_limit(warpscope_device *device, warpscope_limit limit,
                                        size_t *bytes)
{
    WS_ENTER(device);
    if (limit > WARPSCOPE_HEAP_BYTES)
        return WARPSCOPE_NOT_FOUND;
    *bytes = limit == WARPSCOPE_STACK_BYTES ? device->limits.stack : device->limits.heap;
    return WARPSCOPE_OK;
}

static warpscope_status set_stack_limit(warpscope_device *device, size_t bytes)
{
    warpscope_module *module;

    if (bytes > WS_MAX_STACK_LIMIT)
        return ws_invalid(device, _("a thread's stack can have at most %d bytes"),
                          WS_MAX_STACK_LIMIT);
    device->limits.stack = (uint32_t)bytes;
    LIST_FOREACH (module, &device->modules, link)
        ws_unprepare_kernels(module);
    return WARPSCOPE_OK;
}

static warpscope_status set_heap_limit(warpscope_device *device, size_t bytes)
{
    if (device->heap.address)
        return ws_invalid(device, _("the heap's size cannot change once a kernel has used it"));
    if (bytes > WS_MAX_HEAP_BYTES)
        return ws_invalid(device, _("the heap can have at most %d GiB"),
                          (int)(WS_MAX_HEAP_BYTES >> 30));
    device->limits.heap = bytes;
    return WARPSCOPE_OK;
}

warpscope_status warpscope_device_set_limit(warpscope_device *device, warpscope_limit limit,
                                            size_t bytes)
{
    WS_ENTER(device);
    if (limit > WARPSCOPE_HEAP_BYTES)
        return WARPSCOPE_NOT_FOUND;
    WS_TRY(ws_wait_for_all(device));
    return (limit == WARPSCOPE_STACK_BYTES ? set_stack_limit : set_heap_limit)(device, bytes);
}

static const ws_gpu_key *find_key(const char *key)
{
    for (size_t i = 0; i < ws_gpu_key_count; i++)
        if (!strcmp(ws_gpu_keys[i].key, key))
            return &ws_gpu_keys[i];
    return NULL;
}

warpscope_status warpscope_device_number(warpscope_device *device, const char *key, double *value)
{
    const ws_gpu_key *found = find_key(key);

    if (!found || found->type == WS_KEY_TEXT)
        return WARPSCOPE_NOT_FOUND;

    const void *member = (const char *)&device->gpu + found->offset;

    *value = found->type == WS_KEY_INT ? *(const uint32_t *)member : *(const double *)member;
    return WARPSCOPE_OK;
}

warpscope_status warpscope_device_text(warpscope_device *device, const char *key,
                                       const char **value)
{
    const ws_gpu_key *found = find_key(key);

    if (!found || found->type != WS_KEY_TEXT)
        return WARPSCOPE_NOT_FOUND;
    *value = (const char *)&device->gpu + found->offset;
    return WARPSCOPE_OK;
}

warpscope_status warpscope_device_counter(warpscope_device *device, warpscope_span span,
                                          const char *key, uint64_t *value)
{
    WS_HOLD(device);
    ws_wait_for_all(device);
    for (size_t i = 0; i < ws_gpu_stat_count(&device->gpu); i++) {
        const ws_stat_info stat = ws_gpu_stat(&device->gpu, i), *info = &stat;

        if (strcmp(info->key, key) != 0 || (info->timing_only && device->options.functional))
            continue;
        *value = ws_stat_value(
            span == WARPSCOPE_LAST_LAUNCH ? &device->last_launch : &device->all_launches, info);
        return WARPSCOPE_OK;
    }
    return WARPSCOPE_NOT_FOUND;
}
