/* warpscope-launch: the host program of a launch file, which `warpscope` starts like any other. */
#include <locale.h>
#include <stdio.h>

#include "core/base/error.h"
#include "device/warpscope.h"

static int exit_status(warpscope_status status)
{
    switch (status) {
    case WARPSCOPE_OK:
        return 0;
    case WARPSCOPE_MISMATCH:
    case WARPSCOPE_BAD_ADDRESS:
    case WARPSCOPE_MISALIGNED:
    case WARPSCOPE_TRAP:
        return WS_EXIT_FAULT;
    case WARPSCOPE_DEADLOCK:
        return WS_EXIT_DEADLOCK;
    case WARPSCOPE_LIMIT:
    case WARPSCOPE_STOPPED:
        return WS_EXIT_LIMIT;
    default:
        return WS_EXIT_BAD_INPUT;
    }
}

int main(int argc, char **argv)
{
    warpscope_device *device;

    setlocale(LC_ALL, "");
    /* Messages spell numbers as launch files do. */
    setlocale(LC_NUMERIC, "C");
    if (argc != 2) {
        fputs(_("usage: warpscope-launch FILE\n"), stderr);
        return WS_EXIT_BAD_INPUT;
    }

    warpscope_status status = warpscope_default_device(&device);

    if (status == WARPSCOPE_OK)
        status = warpscope_run_launch_file(device, argv[1]);
    return exit_status(status);
}
