format = 1;
title = "A pipeline";
summary = "How a ring of stages lets a producer copy while its consumers multiply.";
description = "One warp of each CTA copies tiles into shared memory, and eight others multiply "
              "them with wgmma. With one stage they take turns at its mbarriers. With four, the "
              "next tiles arrive during the products. Watch the copies and the tensor cores "
              "above the warps of an SM.";
source = "pipeline.cu";
ptx = "pipeline.ptx";

# 1,536 queries and 2,816 keys, each of 768 numbers.
buffers = {
    queries = { type = "f16"; count = 1179648; random = { seed = 1; min = -1; max = 1; }; };
    keys = { type = "f16"; count = 2162688; random = { seed = 2; min = -1; max = 1; }; };
    slow = { type = "f32"; count = 16896; };
    fast = { type = "f32"; count = 16896; };
};

tensor_maps = {
    query_tiles = { buffer = "queries"; size = [768, 1536]; box = [64, 128]; swizzle = 128; };
    key_tiles = { buffer = "keys"; size = [768, 2816]; box = [64, 256]; swizzle = 128; };
};

# The last argument is the number of stages, each of which takes 49,152 bytes.
launches = (
    { kernel = "best_scores"; grid = [11, 12]; block = 288; shared = 49152;
      args = ("query_tiles", "key_tiles", "slow", 768, 1); },
    { kernel = "best_scores"; grid = [11, 12]; block = 288; shared = 196608;
      args = ("query_tiles", "key_tiles", "fast", 768, 4); }
);

# The best scores of the first queries in the first group, worked out in double precision.
expect = {
    slow = { tolerance = 0.0001;
             values = [23.8116, 25.8253, 35.3021, 24.4665, 24.3989, 20.9814, 25.7629, 24.6527,
                       25.5886, 24.0284, 25.8120, 28.8597, 27.6805, 28.0509, 24.7231, 30.9590]; };
    fast = { same_as = "slow"; };
};
