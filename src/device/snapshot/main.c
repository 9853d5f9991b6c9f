/* warpscope-replay SNAPSHOTS PLACES TURN: the host program of a replay, which `warpscope` starts
 * like any other. PLACES is a file of the 64-bit places that ws_play takes. */
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "core/base/file.h"
#include "device/snapshot/player.h"

int main(int argc, char **argv)
{
    warpscope_device *device;
    ws_error error;
    size_t size;

    /* On the way to its launch it does not listen, and would miss that the launcher has gone. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C");
    /* A launch that is paused shows what it has printed so far. */
    setlinebuf(stdout);
    if (argc != 4) {
        fputs(_("this program is only for warpscope to start"), stderr);
        fputc('\n', stderr);
        return WS_EXIT_BAD_INPUT;
    }
    if (warpscope_default_device(&device) != WARPSCOPE_OK)
        return WS_EXIT_BAD_INPUT;

    void *places = ws_file_read(argv[2], WS_MOST_BLOB_BYTES, &size, &error);
    warpscope_status status = places ? ws_play(device, argv[1], places, size / sizeof(uint64_t),
                                               strtoull(argv[3], NULL, 10))
                                     : ws_problem(device, &error, NULL);

    free(places);
    /* The launcher has been told of any problem, and gives the status for it. */
    return status == WARPSCOPE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
