# Each warp goes through its own table of 4 KiB 32 times. On the GPU `tiny`, the warps of an SM
# together want twice as many lines as L1 has.
format = 1;
source = "thrashing.cu";
ptx = "thrashing.ptx";

buffers = {
    tables = { type = "f32"; count = 262144; fill = 1; };
    sums = { type = "f32"; count = 8192; };
};

launches = (
    { kernel = "sum_tables"; grid = 32; block = 256; args = ("tables", "sums", 256, 32); }
);

expect = {
    sums = { fill = 1024; };
};
