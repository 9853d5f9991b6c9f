// An mbarrier that one thread waits for, phase after phase.
#pragma once

#include "bench.h"

struct Mbarrier {
    unsigned at, parity = 0;

    __device__ Mbarrier(uint64_t *word) : at(__cvta_generic_to_shared(word)) {}
    __device__ void init() const {
        asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(at) : "memory");
    }
    __device__ void arrive() const {
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at) : "memory");
    }
    __device__ void expect(unsigned bytes) const {
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at), "r"(bytes)
                     : "memory");
    }
    __device__ bool try_wait() const {
        unsigned passed;
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(passed)
                     : "r"(at), "r"(parity)
                     : "memory");
        return passed;
    }
    // A mistake must not hang the card.
    __device__ void wait() {
        for (int tries = 0; !try_wait();)
            if (++tries > 2000) __trap();
        parity ^= 1;
    }
};
