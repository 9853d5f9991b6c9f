/* Kernel bodies that several tests share; see rig.h. */
#pragma once

#include "rig.h"

/* A use of the register, so that what computes it is not removed. */
#define KEEP(reg) "st.shared.b32 [%s], " reg ";"

/* Thread g reads the word at %n times g. The store never happens, but keeps the load alive. */
#define STRIDED_LOAD \
    "mul.lo.u32 %r0, %g, %n; mad.wide.u32 %d0, %r0, 4, %a; ld.global.u32 %r1, [%d0];" \
    "setp.eq.u32 %p0, %r1, 77; @%p0 st.global.u32 [%a], %r1;"

#define STRIDED_STORE \
    "mul.lo.u32 %r0, %g, %n; mad.wide.u32 %d0, %r0, 4, %a; st.global.u32 [%d0], %g;"

/* Lane l stores to word %n times l of shared memory. */
#define SHARED_ADDRESS "mul.lo.u32 %r0, %t, %n; mad.lo.u32 %r0, %r0, 4, %s;"
#define STRIDED_SHARED_STORE SHARED_ADDRESS "st.volatile.shared.u32 [%r0], %t;"

/* Every kind of race at once: plain and byte stores to common words, atomics whose order shows,
 * loads of lines with atomics pending, and a race in shared memory. */
#define RACES \
    "mov.u32 %r1, %g;" RIG_LOOP("mad.lo.u32 %r1, %r1, 1664525, 1013904223; shr.u32 %r2, %r1, 22;" \
                                "mad.wide.u32 %d0, %r2, 4, %a; ld.global.u32 %r3, [%d0]; add.u32 " \
                                "%r1, %r1, %r3;" \
                                "shr.u32 %r2, %r1, 20; cvt.u64.u32 %d1, %r2; add.u64 %d1, %d1, " \
                                "%a; st.global.u8 [%d1], %g;" \
                                "atom.global.exch.b32 %r4, [%d0+4096], %r1; ld.global.u32 %r5, " \
                                "[%d0+4096];" \
                                "and.b32 %r6, %r1, 252; add.u32 %r6, %r6, %s; st.shared.u32 " \
                                "[%r6], %r4;" \
                                "ld.volatile.shared.u32 %r7, [%s]; xor.b32 %r1, %r1, %r4; " \
                                "add.u32 %r1, %r1, %r5;" \
                                "add.u32 %r1, %r1, %r7; cvt.rn.f32.u32 %f0, %r1; " \
                                "red.global.add.f32 [%a+8192], %f0;") "st.global.u32 " \
                                                                      "[%own+16384], %r1;"

/* Each CTA sums %n rounds of its threads' words, plus their numbers, through shared memory, and
 * adds that to word 0. The rounds lie 64 KiB apart, and each word read is written again as 0. */
#define BLOCK_SUM \
    "mov.u32 %r1, %g; add.u64 %d0, %own, 4096;" RIG_LOOP( \
        "ld.global.u32 %r2, [%d0]; st.global.u32 [%d0], %r2; add.u32 %r1, %r1, %r2;" \
        "add.u64 %d0, %d0, 65536;") "red.shared.add.u32 [%s], %r1; bar.sync 0; setp.ne.u32 %p0, " \
                                    "%t, 0; @%p0 ret;" \
                                    "ld.shared.u32 %r1, [%s]; red.global.add.u32 [%a], %r1;"

/* The mbarrier is the last 8 bytes of the tile, and %p2 picks the first thread. */
#define BARRIER "[%s+8184]"
#define OPEN_BARRIER \
    "setp.eq.u32 %p2, %t, 0; @%p2 mbarrier.init.shared.b64 " BARRIER ", 1; bar.sync 0;"
#define EXPECT(bytes) "@%p2 mbarrier.arrive.expect_tx.shared.b64 _, " BARRIER ", " bytes ";"
#define AWAIT(parity) \
    "{ wait: mbarrier.try_wait.parity.shared.b64 %p1, " BARRIER ", " parity "; @!%p1 bra wait; }"
#define BULK_LOAD(from, bytes) \
    "@%p2 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%s], [" from \
    "], " bytes ", " BARRIER ";"
#define BULK_STORE(to, bytes) \
    "@%p2 cp.async.bulk.global.shared::cta.bulk_group [" to "], [%s], " bytes ";" \
    "cp.async.bulk.commit_group;"
#define FETCH_IN_BULK(bytes) OPEN_BARRIER EXPECT(bytes) BULK_LOAD("%a", bytes) AWAIT("0")

/* Both factors are at the start of shared memory. The sums are %f0 to %f15. */
#define WGMMA_N32(a) \
    "wgmma.mma_async.sync.aligned.m64n32k16.f32.f16.f16 {%f0, %f1, %f2, %f3, %f4, %f5, %f6, %f7," \
    "%f8, %f9, %f10, %f11, %f12, %f13, %f14, %f15}, " a ";"
#define PRODUCT_FROM_SHARED WGMMA_N32("0x800080000, 0x800080000, 1, 1, 1, 0, 0")
#define PRODUCT_FROM_REGISTERS WGMMA_N32("{%t, %t, %t, %t}, 0x800080000, 1, 1, 1, 0")
#define AWAIT_PRODUCTS(left) \
    "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned " left ";"

#define CLUSTER_SYNC "barrier.cluster.arrive; barrier.cluster.wait;"
/* %r0 becomes the tile of the next CTA of the cluster. */
#define NEIGHBOUR \
    "mov.u32 %r0, %cluster_ctarank; add.u32 %r0, %r0, 1; mov.u32 %r1, %cluster_nctarank;" \
    "rem.u32 %r0, %r0, %r1; mapa.shared::cluster.u32 %r0, %s, %r0;"
#define READ_NEIGHBOUR \
    "st.shared.u32 [%s], %c;" CLUSTER_SYNC NEIGHBOUR "ld.shared::cluster.u32 %r1, [%r0];" \
    "st.global.u32 [%own], %r1;" CLUSTER_SYNC
