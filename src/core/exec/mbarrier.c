#include "core/exec/mbarrier.h"

#include "core/exec/checks/race.h"
#include "core/exec/cluster.h"

enum { ADDRESS_SLOTS = 2 };

/* The 8 bytes of an mbarrier. The state that an arrival gives is a copy from just before it. */
typedef struct {
    uint64_t pending : 20;  /* arrivals that this phase still waits for */
    uint64_t expected : 20; /* arrivals that the next phase will wait for */
    int64_t bytes : 23;     /* the count of transactions, which may complete before it is raised */
    uint64_t parity : 1;
} mbarrier;

_Static_assert(sizeof(mbarrier) == sizeof(uint64_t), "an mbarrier fills its 8 bytes");

enum { MAX_COUNT = (1 << 20) - 1 };

/* The steps of an update give the reason why it is forbidden, or null. */

static const char *initialize(mbarrier *barrier, uint32_t count)
{
    if (count == 0 || count > MAX_COUNT)
        return _("an mbarrier must expect from 1 to 1048575 arrivals");
    *barrier = (mbarrier){ .pending = count, .expected = count };
    return NULL;
}

static const char *add_bytes(mbarrier *barrier, int64_t bytes)
{
    int64_t sum = barrier->bytes + bytes;

    if (sum < -MAX_COUNT || sum > MAX_COUNT)
        return _("the transaction count of the mbarrier goes beyond 1048575");
    barrier->bytes = sum;
    return NULL;
}

static const char *arrive(mbarrier *barrier, uint32_t count, bool drops)
{
    if (count > barrier->pending || (drops && count > barrier->expected))
        return _("the mbarrier expects fewer arrivals, or is not initialized");
    barrier->pending -= count;
    barrier->expected -= drops ? count : 0;
    return NULL;
}

static const char *apply(const ws_form *form, mbarrier *barrier, uint32_t operand)
{
    bool drops = form->opcode == WS_OP_MBARRIER_ARRIVE_DROP;

    switch (form->opcode) {
    case WS_OP_MBARRIER_INIT:
        return initialize(barrier, operand);
    case WS_OP_MBARRIER_INVAL:
        *barrier = (mbarrier){ 0 };
        return NULL;
    case WS_OP_MBARRIER_EXPECT_TX:
        return add_bytes(barrier, operand);
    case WS_OP_MBARRIER_COMPLETE_TX:
        return add_bytes(barrier, -(int64_t)operand);
    case WS_OP_CP_ASYNC_ARRIVE:
        /* The copies are done, so the arrival cancels the increment at once. */
        return arrive(barrier, form->flags & WS_FLAG_NOINC ? 1 : 0, false);
    default:
        break;
    }
    if (!(form->flags & WS_FLAG_EXPECT_TX))
        return arrive(barrier, operand, drops);

    const char *fault = add_bytes(barrier, operand);

    return fault ? fault : arrive(barrier, 1, drops);
}

static bool is_waiting(const mbarrier *barrier)
{
    return barrier->pending != 0 || barrier->bytes != 0;
}

static const char *update(const ws_form *form, mbarrier *barrier, uint32_t operand)
{
    bool waited = is_waiting(barrier);
    const char *fault = apply(form, barrier, operand);

    if (fault || !waited || is_waiting(barrier) || form->opcode == WS_OP_MBARRIER_INVAL)
        return fault;
    if (form->flags & WS_FLAG_NOCOMPLETE)
        return _("an arrival marked .noComplete completes the phase");
    barrier->parity ^= 1;
    barrier->pending = barrier->expected;
    return NULL;
}

/* Does what `form` says, for one lane of `op`. False after a fault. */
static bool update_at(ws_exec *exec, const ws_op *op, const ws_form *form, unsigned lane,
                      uint32_t offset, uint32_t operand)
{
    const ws_cta *cta = exec->warp->cta;
    mbarrier barrier;

    memcpy(&barrier, cta->shared + offset, sizeof barrier);

    bool parity = barrier.parity;
    const char *fault = update(form, &barrier, operand);

    if (fault) {
        ws_trap(exec, op, lane, fault);
        return false;
    }
    memcpy(cta->shared + offset, &barrier, sizeof barrier);
    if (barrier.parity != parity)
        exec->core->signalled |= cta->warps;
    if (WS_UNLIKELY(cta->ledger))
        ws_race_signal(exec, op, lane, offset, barrier.parity != parity);
    return true;
}

static uint8_t *reach_barriers(ws_exec *exec, const ws_op *op, uint32_t mask, ws_addresses *at)
{
    ws_read_addresses(exec, op, 0, op->offsets[0], at);
    return ws_reach_shared(exec, op, op->form.space, at, mask, sizeof(mbarrier));
}

/* Lanes take their turns from the lowest up. */
static void mbarrier_update(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    ws_addresses at;
    uint8_t *shared = reach_barriers(exec, op, mask, &at);

    if (!shared)
        return;
    WS_EACH_BIT (lane, mask) {
        bool has_operand = op->src_count > ADDRESS_SLOTS;
        uint32_t operand = has_operand ? ws_row(exec, op->src[ADDRESS_SLOTS])[lane] : 1, state[2];

        memcpy(state, shared + at.low[lane], sizeof state);
        if (!update_at(exec, op, &op->form, lane, at.low[lane], operand))
            return;
        for (unsigned word = 0; word < op->dst_count && word < WS_COUNT(state); word++)
            ws_row(exec, op->dst[word])[lane] = state[word];
    }
}

static mbarrier read_state(const ws_exec *exec, const ws_op *op, unsigned first, uint64_t lane)
{
    uint32_t words[2] = { ws_row(exec, op->src[first])[lane],
                          ws_row(exec, op->src[first + 1])[lane] };
    mbarrier state;

    memcpy(&state, words, sizeof state);
    return state;
}

/* try_wait may give up at any time, so it is a test too. The timing model repeats it. */
static void mbarrier_test(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    ws_addresses at;
    const uint8_t *shared = reach_barriers(exec, op, mask, &at);
    uint32_t complete = 0;

    if (!shared)
        return;
    WS_EACH_BIT (lane, mask) {
        uint32_t parity = op->form.flags & WS_FLAG_PARITY
                              ? ws_row(exec, op->src[ADDRESS_SLOTS])[lane] & 1
                              : (uint32_t)read_state(exec, op, ADDRESS_SLOTS, lane).parity;
        mbarrier barrier;

        memcpy(&barrier, shared + at.low[lane], sizeof barrier);
        complete |= barrier.parity != parity ? 1u << lane : 0;
    }
    WS_EACH_BIT (lane, WS_UNLIKELY(exec->warp->cta->ledger) ? complete : 0)
        ws_race_pass(exec->warp, lane, at.low[lane]);
    ws_write_predicate(exec, op->dst[0], complete, mask);
}

static void mbarrier_pending_count(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    WS_EACH_BIT (lane, mask)
        ws_row(exec, op->dst[0])[lane] = read_state(exec, op, 0, lane).pending;
}

ws_lane_fn *ws_find_mbarrier(const ws_op *op)
{
    switch (op->form.opcode) {
    case WS_OP_CP_ASYNC_ARRIVE ... WS_OP_MBARRIER_COMPLETE_TX:
        return mbarrier_update;
    case WS_OP_MBARRIER_WAIT:
        return mbarrier_test;
    case WS_OP_MBARRIER_PENDING_COUNT:
        return mbarrier_pending_count;
    default:
        return NULL;
    }
}

static void report_here(ws_exec *exec, const ws_op *op, ws_report report)
{
    static const ws_form completion = { .opcode = WS_OP_MBARRIER_COMPLETE_TX };

    if (report.offset % sizeof(mbarrier) ||
        report.offset + sizeof(mbarrier) > exec->warp->grid->shared_bytes)
        ws_trap(exec, op, report.lane, _("its mbarrier is misaligned, or not in shared memory"));
    else
        update_at(exec, op, &completion, report.lane, report.offset, report.bytes);
}

static void receive_report(ws_exec *exec, const ws_op *op, uint32_t mask)
{
    report_here(exec, op,
                (ws_report){ .offset = *ws_row(exec, op->src[0]),
                             .bytes = (uint32_t)op->offsets[1],
                             .lane = __builtin_ctz(mask) });
}

void ws_mbarrier_report(ws_exec *exec, const ws_op *op, ws_report report)
{
    const uint32_t offsets[WS_WARP_SIZE] = { report.offset };

    WS_EACH_BIT (rank, report.ctas) {
        ws_remote_work work = { receive_report, op, rank, ws_bit(report.lane), report.bytes, 1 };

        if (rank == exec->warp->cta->rank)
            report_here(exec, op, report);
        else
            ws_cluster_post(exec, work, (const uint32_t *[]){ offsets }, 0);
    }
}
