#include "device/running.h"

#include <string.h>

#include "core/base/plain_name.h"
#include "device/capture/capture.h"
#include "device/children/children.h"
#include "device/sampling/choice.h"
#include "device/trace/trace.h"

/* It rises whenever memory may change other than by the launches that already run. */
static uint64_t disturbances(const warpscope_device *device)
{
    return device->commands_run + device->memory.allocations;
}

static void keep(warpscope_device *device, ws_command *command, const ws_grid *grid,
                 ws_capture *capture, ws_thread_trace *trace)
{
    uint64_t mark = device->running_count ? UINT64_MAX : disturbances(device);

    device->running[device->running_count++] =
        (ws_running_launch){ command, grid, capture, trace, mark };
    command->end = WS_NEVER;
}

static bool is_seen(warpscope_device *device, const ws_launch *launch)
{
    ws_focus *focus = &device->focus;

    if (focus->stage != WS_FOCUS_AWAITED || focus->turn != launch->number)
        return focus->stage == WS_FOCUS_NONE;
    focus->stage = WS_FOCUS_RUNNING;
    ws_engine_set_output(device->engine, stdout);
    return true;
}

static void note_unchecked(warpscope_device *device, const ws_command *command)
{
    const ws_function *function = command->program->kernel;
    warpscope_kernel *kernel = &command->module->kernels[function->number];

    if (!device->options.check_races || !ws_kernel_spans_ctas(command->launch.kernel) ||
        kernel->is_noted_as_unchecked)
        return;
    kernel->is_noted_as_unchecked = true;
    ws_invalid(device,
               _("what the CTAs of kernel '%s' do in each other's shared memory is not checked "
                 "for races or unwritten bytes"),
               ws_plain_name_of(function->name).text);
}

static bool start(warpscope_device *device, ws_command *command, uint64_t cycle, ws_error *error)
{
    ws_launch_info info = { .launch = &command->launch,
                            .program = command->program,
                            .occupancy = command->occupancy,
                            .start = cycle,
                            .stream = command->stream,
                            .order = command->launch_order,
                            .parent = command->parent,
                            .registers_from_cubin = command->registers_given };
    ws_capture *capture = NULL;
    ws_thread_trace *trace = NULL;
    const ws_grid *grid;

    ws_choose_timing(device, command);
    info.is_estimated = command->timing == WS_ESTIMATED;
    command->launch.number = device->launch_count++;
    command->launch.priority = command->priority;
    if (is_seen(device, &command->launch)) {
        note_unchecked(device, command);
        info.snapshot = ws_journal_before_launch(device->journal, command);
        capture = ws_capture_begin(device, command);
        trace = ws_thread_trace_begin(device, command);
        grid = ws_monitor_start(device->monitor, device->engine, &info, error);
    } else {
        grid = ws_engine_start(device->engine, &command->launch, cycle, error);
    }
    if (grid) {
        keep(device, command, grid, capture, trace);
    } else {
        ws_thread_trace_end(trace);
        ws_capture_end(capture, WS_CAPTURE_UNFINISHED);
    }
    return grid;
}

/* So that the debugger can go back among launches that overlap, before they have all ended. */
static void catch_up(void *context)
{
    warpscope_device *device = context;
    ws_snapshot_note note;

    if (ws_journal_catch_up(device->journal, &note))
        ws_monitor_snapshot(device->monitor, &note);
}

bool ws_start_launch(warpscope_device *device, ws_command *command, ws_error *error)
{
    ws_monitor_on_stop(device->monitor, catch_up, device);
    return ws_found_family(device, command, error) &&
           start(device, command, device->queue.now, error);
}

/* Children take the room that there is before the host's launches do. */
static void start_children(warpscope_device *device)
{
    uint64_t cycle = ws_engine_cycle(device->engine);
    const char *text = NULL;
    const ws_error *failure = ws_children_failure(device, &text);
    ws_command *child;
    ws_error error;

    if (failure) {
        error = *failure;
        ws_end_device(device, &error, text);
    }
    while (device->running_count < ws_engine_capacity(device->engine) &&
           (child = ws_take_ready_child(device))) {
        device->queue.now = ws_max(device->queue.now, cycle);

        if (!start(device, child, cycle, &error))
            ws_end_device(device, &error, child->text);
    }
}

/* `error` is null if the launch has run to its end. */
static void end_launch(warpscope_device *device, uint32_t index, const ws_error *error)
{
    ws_running_launch launch = device->running[index];
    ws_sample sample = { 0 };

    memmove(&device->running[index], &device->running[index + 1],
            (--device->running_count - index) * sizeof launch);
    ws_engine_sample(device->engine, launch.grid, &sample);
    ws_settle_timing(device, launch.command, !error, &sample.stats);
    if (launch.command->launch.is_untimed)
        sample.cycle += sample.stats.cycles;
    if (device->focus.stage == WS_FOCUS_RUNNING &&
        launch.command->launch.number == device->focus.turn)
        device->focus.stage = WS_FOCUS_OVER;
    device->last_launch = sample.stats;
    ws_stats_add(&device->all_launches, &sample.stats);
    ws_monitor_end(device->monitor, device->engine, launch.grid, &sample.stats, error);
    ws_thread_trace_end(launch.trace);
    ws_capture_end(launch.capture, error ? WS_CAPTURE_UNFINISHED
                                   : launch.disturbances == disturbances(device)
                                       ? WS_CAPTURE_DONE
                                       : WS_CAPTURE_OVERLAPPED);
    ws_journal_after_launch(device->journal, &sample.stats);
    ws_grid_has_ended(device, launch.command, sample.cycle);
}

static void end_stretch(warpscope_device *device)
{
    ws_snapshot_note note;

    if (ws_journal_end_stretch(device->journal, &note))
        ws_monitor_snapshot(device->monitor, &note);
}

static void tell_warning(void *monitor, const ws_error *warning, const char *text)
{
    ws_monitor_problem(monitor, warning, text);
}

ws_outcome ws_run_launches(warpscope_device *device, uint64_t until, ws_error *error)
{
    ws_journal_before_run(device->journal, until);

    ws_outcome outcome = ws_monitor_advance(device->monitor, device->engine, until, error);
    const ws_grid *culprit = ws_engine_culprit(device->engine);

    ws_checks_tell_warnings(device->checks, tell_warning, device->monitor);
    for (uint32_t i = 0; i < device->running_count;) {
        const ws_grid *grid = device->running[i].grid;

        /* A launch can fault in the very window in which its CTAs end. */
        if (ws_engine_has_ended(device->engine, grid) &&
            (outcome != WS_FAILED || (culprit && culprit != grid)))
            end_launch(device, i, NULL);
        else
            i++;
    }
    if (outcome != WS_FAILED) {
        ws_journal_after_run(device->journal);
        start_children(device);
    }
    if (!device->running_count && !device->end.cause)
        end_stretch(device);
    return outcome;
}

static void end_all(warpscope_device *device, const ws_error *error)
{
    if (!device->running_count)
        return;
    while (device->running_count)
        end_launch(device, 0, error);
    end_stretch(device);
}

void ws_abandon_launches(warpscope_device *device)
{
    ws_error stopped;

    ws_fail_as(&stopped, WS_CAUSE_STOPPED, WS_NOWHERE, "%s", device->end.message);
    end_all(device, &stopped);
    ws_drop_children(device);
}

void ws_end_device(warpscope_device *device, const ws_error *error, const char *text)
{
    device->end = *error;
    ws_abandon_launches(device);
    ws_problem(device, error, text);
}

/* A fault is one launch's, and merely stops the others. Any other cause is theirs too. */
void ws_fail_launches(warpscope_device *device, const ws_error *error)
{
    const ws_grid *culprit = ws_engine_culprit(device->engine);
    const char *text = NULL;

    for (uint32_t i = 0; i < device->running_count; i++) {
        if (device->running[i].grid != culprit)
            continue;
        text = device->running[i].command->text;
        end_launch(device, i, error);
        if (!device->running_count)
            end_stretch(device);
    }
    if (!culprit || error->cause == WS_CAUSE_DEADLOCK)
        end_all(device, error);
    ws_end_device(device, error, text);
}
