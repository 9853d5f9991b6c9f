/* cp.async. A copy moves its bytes when it issues; the timing model makes the warp wait for them.
 */
#include "core/base/i18n.h"
#include "core/exec/lanes/access.h"

/* The source slots of cp.async, and its widest copy. */
enum { COPY_TO = 0, COPY_FROM = 2, COPY_SIZE = 4, COPY_SOURCE_SIZE = 5, MAX_COPY_WORDS = 4 };

typedef uint32_t copy_words[MAX_COPY_WORDS][WS_WARP_SIZE];

/* Reads the first sizes[lane] bytes for the lanes of `mask`, in falling powers of two. They may be
 * the last of their buffer, so no byte after them is touched. */
static bool read_short(ws_exec *exec, const ws_op *op, const ws_addresses *from,
                       const uint32_t *sizes, uint32_t mask, copy_words words)
{
    for (unsigned bytes = 8; bytes > 0; bytes /= 2) {
        ws_addresses at = *from;
        uint32_t readers = 0;
        copy_words piece;

        WS_EACH_BIT (lane, mask) {
            readers |= sizes[lane] & bytes ? 1u << lane : 0;
            at.low[lane] += sizes[lane] & ~(2 * bytes - 1);
        }
        if (readers && !ws_gather(exec, op, WS_SPACE_GLOBAL, &at, readers, bytes, piece))
            return false;
        WS_EACH_BIT (lane, readers) {
            unsigned start = at.low[lane] - from->low[lane];

            for (unsigned word = 0; word * 4 < bytes; word++)
                words[start / 4 + word][lane] |= piece[word][lane] << 8 * (start % 4);
        }
    }
    return true;
}

/* For a copy that may read less than it writes: the rest is zeros. */
static bool read_padded(ws_exec *exec, const ws_op *op, const ws_addresses *from, uint32_t mask,
                        unsigned bytes, copy_words words)
{
    const uint32_t *sizes = ws_row(exec, op->src[COPY_SOURCE_SIZE]);
    uint32_t whole = 0, some = 0;

    if (op->form.flags & WS_FLAG_IGNORE_SRC) {
        whole = mask & ~ws_source_predicate(exec, op, COPY_SOURCE_SIZE);
    } else {
        WS_EACH_BIT (lane, mask) {
            if (sizes[lane] > bytes) {
                ws_trap(exec, op, (unsigned)lane, _("the source size exceeds the copy size"));
                return false;
            }
            whole |= sizes[lane] == bytes ? 1u << lane : 0;
            some |= sizes[lane] > 0 ? 1u << lane : 0;
        }
    }
    if (whole && !ws_gather(exec, op, WS_SPACE_GLOBAL, from, whole, bytes, words))
        return false;
    for (unsigned word = 0; word < bytes / 4; word++)
        ws_write_row(words[word], ws_row(exec, WS_SLOT_ZEROS), ~whole);
    return !(some & ~whole) || read_short(exec, op, from, sizes, some & ~whole, words);
}

static void cp_async(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    _Alignas(WS_HOST_LINE_BYTES) copy_words words;
    const uint32_t *rows[MAX_COPY_WORDS] = { words[0], words[1], words[2], words[3] };
    unsigned bytes = *ws_row(exec, op->src[COPY_SIZE]);
    ws_addresses to, from;

    if (bytes != 4 && bytes != 8 && bytes != 16) {
        ws_trap(exec, op, (unsigned)__builtin_ctz(mask), _("the copy size is not 4, 8 or 16"));
        return;
    }
    ws_read_addresses(exec, op, COPY_TO, op->offsets[0], &to);
    ws_read_addresses(exec, op, COPY_FROM, op->offsets[1], &from);
    if (op->src_count > COPY_SOURCE_SIZE
            ? read_padded(exec, op, &from, mask, bytes, words)
            : ws_gather(exec, op, WS_SPACE_GLOBAL, &from, mask, bytes, words))
        ws_scatter(exec, op, WS_SPACE_SHARED, &to, mask, bytes, rows);
}

ws_lane_fn *WS_LEVELED(ws_find_async)(const ws_op *op)
{
    return op->form.opcode == WS_OP_CP_ASYNC ? cp_async : NULL;
}
