/* A local fit: cycles as a sum of the measures with factors of at least 0, by least squares in
 * which the samples nearest to the launch weigh most. Bends, such as where the GPU fills up, are
 * thus followed, and a launch beyond all samples continues their trend. */
#include "device/sampling/estimate.h"

enum { SWEEPS = 400 };

/* In the units of `distance`: a measure that differs by a fifth gives 0.008. */
static const double NEAR = 0.001, COVERED = 0.04;

ws_work ws_work_of(const ws_gpu *gpu, ws_occupancy occupancy, const ws_stats *stats)
{
    uint64_t ctas = ws_max(stats->ctas, 1), per_sm = ws_div_up(ctas, gpu->sm_count);
    uint64_t waves = ws_div_up(per_sm, occupancy.ctas_per_sm);
    double per_cta = (double)stats->warp_instructions / (double)ctas;

    return (ws_work){ {
        1,                                                 /* the fixed cost */
        (double)waves * per_cta / occupancy.warps_per_cta, /* one warp after another */
        (double)per_sm * per_cta,                          /* the busiest SM's issue slots */
        (double)stats->global_sectors + (double)stats->bulk_bytes / WS_SECTOR_BYTES,
        (double)stats->warp_instructions,
        (double)ctas,
    } };
}

static double distance(const ws_work *a, const ws_work *b)
{
    double sum = 0;

    for (unsigned i = 0; i < WS_WORK_MEASURES; i++) {
        double apart = (a->measures[i] - b->measures[i]) / (a->measures[i] + b->measures[i] + 1);

        sum += apart * apart;
    }
    return sum;
}

static uint32_t nearest(const ws_samples *samples, const ws_work *work)
{
    uint32_t best = 0;

    for (uint32_t i = 1; i < samples->count; i++)
        if (distance(&samples->items[i].work, work) < distance(&samples->items[best].work, work))
            best = i;
    return best;
}

void ws_samples_add(ws_samples *samples, const ws_work *work, uint64_t cycles)
{
    uint32_t place = samples->count < WS_MOST_SAMPLES ? samples->count++ : nearest(samples, work);

    samples->items[place].work = *work;
    samples->items[place].cycles = (double)ws_max(cycles, 1);
}

bool ws_samples_cover(const ws_samples *samples, const ws_work *work)
{
    return distance(&samples->items[nearest(samples, work)].work, work) < COVERED;
}

/* The normal equations. */
typedef struct {
    double left[WS_WORK_MEASURES][WS_WORK_MEASURES], right[WS_WORK_MEASURES];
} equations;

static equations weigh(const ws_samples *samples, const ws_work *work)
{
    equations sum = { 0 };

    for (uint32_t s = 0; s < samples->count; s++) {
        const double *measures = samples->items[s].work.measures;
        double cycles = samples->items[s].cycles;
        double weight = 1 / (distance(&samples->items[s].work, work) + NEAR) / cycles;

        weight *= weight;
        for (unsigned i = 0; i < WS_WORK_MEASURES; i++) {
            sum.right[i] += weight * measures[i] * cycles;
            for (unsigned j = 0; j < WS_WORK_MEASURES; j++)
                sum.left[i][j] += weight * measures[i] * measures[j];
        }
    }
    return sum;
}

uint64_t ws_estimate_cycles(const ws_samples *samples, const ws_work *work)
{
    equations fit = weigh(samples, work);
    double factors[WS_WORK_MEASURES] = { 0 }, cycles = 0;

    for (unsigned sweep = 0; sweep < SWEEPS; sweep++) {
        for (unsigned i = 0; i < WS_WORK_MEASURES; i++) {
            double rest = fit.right[i];

            for (unsigned j = 0; j < WS_WORK_MEASURES; j++)
                rest -= j == i ? 0 : fit.left[i][j] * factors[j];
            factors[i] = rest > 0 ? rest / fit.left[i][i] : 0;
        }
    }
    for (unsigned i = 0; i < WS_WORK_MEASURES; i++)
        cycles += factors[i] * work->measures[i];
    return (uint64_t)(cycles + 0.5);
}
