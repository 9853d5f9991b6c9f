format = 1;
title = "by_value";
description = "Launch 1 of a run on h100.";
ptx = "first.capture/kernel.ptx";
stack = 1024;

buffers = {
    in = {
        type = "u32"; count = 64; address = 0x200000000000; physical = 0x200000;
        file = "first.capture/in.bin";
    };
    out = {
        type = "u32"; count = 16; address = 0x200000210000; physical = 0x200200;
    };
};

launches = ({
    kernel = "by_value";
    grid = [2, 1, 1];
    block = [8, 1, 1];
    cluster = [2, 1, 1];
    args = ({ type = "u32"; values = [0x10, 0x2000, 0x0, 0x0, 0x40, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x5, 0x2, 0x0, 0x0, 0x0, 0x4, 0x4, 0x0, 0x0, 0x0, 0x201, 0x70100, 0x100, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0]; }, "out", 4);
});

expect = {
    out = { file = "first.capture/out.after.bin"; };
};
