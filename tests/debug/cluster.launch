format = 1;
ptx = "cluster.ptx";
launches = ({ kernel = "apart"; grid = 2; cluster = 2; block = 64; });
