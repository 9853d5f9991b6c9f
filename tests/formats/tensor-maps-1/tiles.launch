format = 1;
ptx = "first.capture/kernel.ptx";

buffers = {
    in = { type = "f32"; count = 64; iota = {}; };
    out = { type = "f32"; count = 16; };
};

tensor_maps = {
    tiles = {
        buffer = "in"; first = 4; type = "f32";
        size = [6, 3]; strides = [64];
        box = [4, 4]; steps = [1, 2]; swizzle = 0; outside = "nan";
    };
};

launches = (
    { kernel = "by_value"; grid = 2; cluster = 2; block = 8; args = ("tiles", "out", 4); }
);

expect = {
    out = { values = [8, 9, "nan", "nan", 40, 41, "nan", "nan", 4, 5, 6, 7, 36, 37, 38, 39]; };
};
