#include "study/child.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include "run/target.h"

typedef struct {
    pid_t parent;
    int descriptor;
    bool heeds_hang_up;
} tie;

static void set_up_child(void *data)
{
    const tie *tie = data;

    signal(SIGHUP, tie->heeds_hang_up ? SIG_DFL : SIG_IGN);
    if (tie->descriptor >= 0)
        fcntl(tie->descriptor, F_SETFD, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != tie->parent)
        _exit(WS_EXIT_SIGNAL + SIGTERM);
}

GSubprocessLauncher *ws_child_launcher(GSubprocessFlags flags, int descriptor)
{
    GSubprocessLauncher *launcher =
        g_subprocess_launcher_new(flags | G_SUBPROCESS_FLAGS_INHERIT_FDS);
    tie made = { getpid(), descriptor, ws_heeds_signal(SIGHUP) };

    g_subprocess_launcher_set_child_setup(launcher, set_up_child, g_memdup2(&made, sizeof made),
                                          g_free);
    return launcher;
}

int ws_child_status(GSubprocess *child)
{
    return g_subprocess_get_if_signaled(child) ? WS_EXIT_SIGNAL + g_subprocess_get_term_sig(child)
                                               : g_subprocess_get_exit_status(child);
}
