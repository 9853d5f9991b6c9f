#include "run/hub.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "run/fold.h"
#include "run/recording_edit.h"

enum { READ_BYTES = 1 << 20 };

typedef struct {
    ws_hub *hub;
    pid_t pid;
    char *log_name;
    int socket, log; /* the log is -1 once it cannot be understood */
    guint watch;
    uint64_t orders;  /* sent */
    bool lacks_debug; /* the latest debug order found no room */
    off_t read_bytes;
    GByteArray *unfolded; /* read, but less than a whole event */
    ws_fold fold;
} process;

struct ws_hub {
    ws_recording *recording;
    ws_detail detail;
    void (*process_ended)(void *context);
    void *context;

    char *path;
    int directory, listener;
    guint watch;
    GPtrArray *processes;
    uint32_t log_count;
    ws_detail_budget budget;
    ws_guardian *guardian; /* may be null */
    bool reached;

    /* What a new process is told. */
    ws_run_order pace, motion, watched, close_up;
    ws_debug_order *debug; /* or null */
    bool stopped;
};

static void add_failure(ws_hub *hub, const char *what, int failure)
{
    ws_error error;

    ws_fail(&error, (ws_loc){ .file = hub->path },
            _("%s: %s; TMPDIR chooses its place. No statistics, recording or figure is written, so "
              "that earlier ones stay"),
            what, g_strerror(failure));
    hub->recording->has_lost_events = true;
    ws_recording_add_error(hub->recording, &error);
    hub->recording->revision++;
}

/* A process that is not listening has a full queue, and has had orders enough. */
static bool send_packet(process *to, const void *packet, size_t size)
{
    bool sent = send(to->socket, packet, size, MSG_NOSIGNAL | MSG_DONTWAIT) > 0;

    to->orders += sent;
    return sent;
}

static void send_order(process *to, ws_run_order order)
{
    send_packet(to, &order, sizeof order);
}

static void send_debug(process *to)
{
    ws_debug_order *order = to->hub->debug;

    order->head = (ws_run_order){ .kind = WS_DO_DEBUG, .cycles = to->fold.offset };
    to->lacks_debug = !send_packet(to, order, ws_debug_order_bytes(order));
    if (!to->lacks_debug)
        order->move = WS_MOVE_NONE;
}

/* A process answers every order that finds it stopped, so an earlier stop may be over. */
static const ws_stop *stop_of(const process *source)
{
    const ws_stop *stop = source->fold.stop;

    return stop && stop->orders == source->orders ? stop : NULL;
}

static bool fold_more(process *source, size_t size, ws_error *error)
{
    GByteArray *unfolded = source->unfolded;
    guint before = unfolded->len;
    size_t taken;

    g_byte_array_set_size(unfolded, before + size);
    if (pread(source->log, unfolded->data + before, size, source->read_bytes) != (ssize_t)size)
        return ws_fail(error, (ws_loc){ .file = source->hub->path }, _("cannot read an event log"));
    source->read_bytes += size;
    if (!ws_fold_events(&source->fold, unfolded->data, unfolded->len, &taken, error))
        return false;
    g_byte_array_remove_range(unfolded, 0, taken);
    return true;
}

static void read_log(process *source)
{
    off_t before = source->read_bytes, size = source->log < 0 ? 0 : lseek(source->log, 0, SEEK_END);
    ws_error error;

    while (source->read_bytes < size) {
        if (!fold_more(source, ws_min(size - source->read_bytes, READ_BYTES), &error)) {
            ws_recording_add_error(source->hub->recording, &error);
            close(source->log);
            source->log = -1;
            return;
        }
    }
    source->hub->reached |= source->fold.has_device;
    if (source->lacks_debug)
        send_debug(source);
    if (stop_of(source))
        source->hub->motion.kind = WS_DO_PAUSE;
    /* What has been read need not stay on the disk. */
    if (source->read_bytes / READ_BYTES > before / READ_BYTES &&
        !ws_guardian_leave_bytes(source->hub->guardian, source->socket, source->read_bytes))
        fallocate(source->log, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, source->read_bytes);
}

void ws_hub_read(ws_hub *hub)
{
    for (guint i = 0; i < hub->processes->len; i++)
        read_log(hub->processes->pdata[i]);
}

static void free_process(void *data)
{
    process *ended = data;

    ws_fold_finish(&ended->fold);
    ws_guardian_close_log(ended->hub->guardian, ended->socket);
    g_source_remove(ended->watch);
    close(ended->socket);
    if (ended->log >= 0)
        close(ended->log);
    unlinkat(ended->hub->directory, ended->log_name, 0);
    g_free(ended->log_name);
    g_byte_array_unref(ended->unfolded);
    g_free(ended);
}

/* A process says one thing at most before it hangs up. */
static gboolean on_hang_up(int socket, GIOCondition condition, void *data)
{
    process *ended = data;
    ws_hub *hub = ended->hub;
    int failure;

    (void)condition;
    read_log(ended);
    /* The first answer is a reset if the process left orders unread. */
    for (int attempt = 0; attempt < 2; attempt++)
        if (recv(socket, &failure, sizeof failure, MSG_DONTWAIT) == sizeof failure)
            add_failure(hub, _("cannot write the event log"), failure);
    g_ptr_array_remove(hub->processes, ended);
    hub->process_ended(hub->context);
    return G_SOURCE_REMOVE;
}

static uint64_t launch_cycles(const ws_recording *recording)
{
    return recording->functional ? 0 : ws_recording_busy_cycles(recording, UINT64_MAX);
}

static void greet(ws_hub *hub, process *joined)
{
    send_order(joined, hub->pace);
    send_order(joined, hub->watched);
    send_order(joined, hub->close_up);
    send_order(joined, hub->motion);
    if (hub->motion.kind == WS_DO_STEP)
        hub->motion.kind = WS_DO_PAUSE;
    if (hub->debug)
        send_debug(joined);
    if (hub->stopped)
        send_order(joined, (ws_run_order){ .kind = WS_DO_STOP });
    send_order(joined, (ws_run_order){ .kind = WS_DO_BEGIN,
                                       .cycles = launch_cycles(hub->recording),
                                       .launches = hub->recording->launches.count,
                                       .detail = hub->detail,
                                       .log = hub->log_count++,
                                       .format = WS_EVENT_FORMAT });
}

static gboolean on_connection(int listener, GIOCondition condition, void *data)
{
    ws_hub *hub = data;
    int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    struct ucred peer = { 0 };

    (void)condition;
    if (socket < 0)
        return G_SOURCE_CONTINUE;
    ws_hub_read(hub); /* so that the new process starts where the others have ended */

    g_autofree char *name = g_strdup_printf(WS_LOG_NAME, hub->log_count);
    int log = openat(hub->directory, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (log < 0) {
        add_failure(hub, _("cannot make an event log"), errno);
        close(socket);
        return G_SOURCE_CONTINUE;
    }
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof peer });

    process *joined = g_new(process, 1);
    *joined = (process){
        .hub = hub,
        .pid = peer.pid,
        .log_name = g_steal_pointer(&name),
        .socket = socket,
        .log = log,
        .watch = g_unix_fd_add(socket, G_IO_IN | G_IO_HUP | G_IO_ERR, on_hang_up, joined),
        .unfolded = g_byte_array_new(),
        .fold = { .recording = hub->recording,
                  .budget = &hub->budget,
                  .offset = hub->recording->end },
    };
    g_ptr_array_add(hub->processes, joined);
    ws_guardian_open_log(hub->guardian, socket, log);
    greet(hub, joined);
    return G_SOURCE_CONTINUE;
}

static bool start_listening(ws_hub *hub)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };

    hub->directory = open(hub->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (hub->directory < 0)
        return false;
    g_snprintf(address.sun_path, sizeof address.sun_path, WS_CONTROL_ADDRESS, hub->directory);
    hub->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (hub->listener < 0 || bind(hub->listener, (struct sockaddr *)&address, sizeof address) ||
        listen(hub->listener, SOMAXCONN))
        return false;
    hub->watch = g_unix_fd_add(hub->listener, G_IO_IN, on_connection, hub);
    return true;
}

ws_hub *ws_hub_open(ws_recording *recording, ws_detail detail, void (*process_ended)(void *context),
                    void *context, ws_error *error)
{
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    ws_hub *hub = g_new(ws_hub, 1);

    *hub = (ws_hub){
        .recording = recording,
        .detail = detail,
        .process_ended = process_ended,
        .context = context,
        .path = g_build_filename(parent, "warpscope-XXXXXX", NULL),
        .directory = -1,
        .listener = -1,
        .processes = g_ptr_array_new_with_free_func(free_process),
        .pace = { .kind = WS_DO_PACE },
        .watched = { .kind = WS_DO_WATCH },
        .close_up = { .kind = WS_DO_CLOSE_UP },
        .motion = { .kind = WS_DO_RUN },
    };
    if (g_mkdtemp(hub->path) && start_listening(hub))
        return hub;
    ws_fail(error, (ws_loc){ .file = parent },
            _("cannot make the run's directory here: %s; TMPDIR chooses the place"),
            g_strerror(errno));
    ws_hub_close(hub);
    return NULL;
}

void ws_remove_run_directory(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *file = g_build_filename(path, name, NULL);

        g_unlink(file);
    }
    g_rmdir(path);
}

void ws_hub_close(ws_hub *hub)
{
    g_clear_handle_id(&hub->watch, g_source_remove);
    g_ptr_array_unref(hub->processes);
    if (hub->listener >= 0)
        close(hub->listener);
    if (hub->directory >= 0) {
        ws_remove_run_directory(hub->path);
        close(hub->directory);
    }
    ws_budget_free(&hub->budget);
    g_free(hub->debug);
    g_free(hub->path);
    g_free(hub);
}

const char *ws_hub_directory(const ws_hub *hub)
{
    return hub->path;
}

void ws_hub_set_guardian(ws_hub *hub, ws_guardian *guardian)
{
    hub->guardian = guardian;
}

void ws_hub_order(ws_hub *hub, ws_run_order order)
{
    for (guint i = 0; i < hub->processes->len; i++)
        send_order(hub->processes->pdata[i], order);

    if (order.kind == WS_DO_STOP)
        hub->stopped = true;
    else if (order.kind == WS_DO_PACE)
        hub->pace = order;
    else if (order.kind == WS_DO_WATCH)
        hub->watched = order;
    else if (order.kind == WS_DO_CLOSE_UP)
        hub->close_up = order;
    else if (order.kind == WS_DO_STEP && hub->processes->len)
        hub->motion.kind = WS_DO_PAUSE;
    else
        hub->motion = order;
}

void ws_hub_debug(ws_hub *hub, const ws_debug_order *order)
{
    ws_move unsent = hub->debug ? hub->debug->move : WS_MOVE_NONE;

    g_free(hub->debug);
    hub->debug = g_memdup2(order, sizeof *order);
    if (order->move)
        hub->motion.kind = WS_DO_PAUSE;
    else
        hub->debug->move = unsent;
    for (guint i = 0; i < hub->processes->len; i++)
        send_debug(hub->processes->pdata[i]);
}

const ws_stop *ws_hub_stop(const ws_hub *hub)
{
    const ws_stop *stop = NULL;

    for (guint i = 0; !stop && i < hub->processes->len; i++)
        stop = stop_of(hub->processes->pdata[i]);
    return stop;
}

void ws_hub_signal(const ws_hub *hub, int signal_number)
{
    for (guint i = 0; i < hub->processes->len; i++) {
        const process *running = hub->processes->pdata[i];

        if (running->pid > 0)
            kill(running->pid, signal_number);
    }
}

ws_hub_state ws_hub_get_state(const ws_hub *hub)
{
    ws_hub_state state = {
        .processes = hub->processes->len,
        .reached = hub->reached,
        .paused = hub->motion.kind != WS_DO_RUN,
    };

    for (guint i = 0; i < hub->processes->len; i++) {
        const process *running = hub->processes->pdata[i];

        state.launching |= running->fold.running_count != 0;
    }
    return state;
}
