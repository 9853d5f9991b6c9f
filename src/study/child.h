/* Starts processes that do not outlive this one. */
#pragma once

#include <gio/gio.h>

/* Its children get SIGTERM when this process ends, however it ends, and nohup holds for them. They
 * inherit the descriptors that are not close-on-exec, and `descriptor` too unless that is -1. */
GSubprocessLauncher *ws_child_launcher(GSubprocessFlags flags, int descriptor);

/* Of one that has ended, as a shell gives it. */
int ws_child_status(GSubprocess *child);
