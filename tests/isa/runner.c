/* Runs the PTX conformance set through the CUDA driver API.  See README.md.
 *
 * libcuda.so.1 is opened at run time, so one binary serves both the real driver
 * and a replacement found through LD_LIBRARY_PATH.  Kernels run in a child
 * process: after a crash, a hang or a launch error (which spoils a real CUDA
 * context) the form is counted as failed and a new child takes the next one.
 */
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_TROUBLE = 2, /* bad usage, unreadable files, or no driver */
    COLUMNS = 14,     /* and one more, the setup, in the sm_90a set */
    MAX_RANK = 5,
    PORTABLE_CLUSTER_SIZE = 8,
    GUARD_BYTES = 64, /* after each output; must stay poisoned */
    POISON = 0xa5,
    OTHER_POISON = 0x3c,
    SECONDS_PER_FORM = 120,
};

typedef struct {
    const char *name;
    unsigned bytes, fraction_bits; /* fraction_bits is 0 for integers */
} Type;

typedef struct {
    bool any_nan;
    double ulp, rel, abs; /* meeting one bound is enough; 0 means no such bound */
} Rule;

typedef struct {
    const char *family, *kernel, *form, *input_file, *operand_bytes, *rule_text, *setup;
    unsigned grid[3], block[3], shared;
    size_t lanes, input_offset, input_length, output_offset, output_length;
    Type type;
    Rule rule;
} Case;

typedef struct {
    uint8_t *data;
    size_t size;
} Bytes;

/* Shared between the parent and its current child. */
typedef struct {
    size_t next, passed;
    bool loading, fatal;
} Progress;

/* The driver's CUtensorMap, CUlaunchAttribute and CUlaunchConfig, and the constants used here. */
typedef struct {
    _Alignas(64) uint8_t bytes[128];
} TensorMap;

typedef struct {
    int id;
    _Alignas(8) unsigned value[16];
} LaunchAttribute;

typedef struct {
    unsigned grid[3], block[3], shared;
    void *stream;
    LaunchAttribute *attributes;
    unsigned attribute_count;
} LaunchConfig;

enum { LAUNCH_CLUSTER = 4, LAUNCH_DEPENDENT = 6, FUNCTION_ALLOWS_LARGE_CLUSTERS = 14 };

static const char *directory;
static bool recording, all_exact;

static struct {
    int (*init)(unsigned);
    int (*device_get)(int *, int);
    int (*context_retain)(void **, int);
    int (*context_set)(void *);
    int (*module_load)(void **, const void *);
    int (*get_function)(void **, void *, const char *);
    int (*alloc)(uint64_t *, size_t);
    int (*to_device)(uint64_t, const void *, size_t);
    int (*to_host)(void *, uint64_t, size_t);
    int (*launch)(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                  void *, void **, void **);
    int (*launch_with)(const LaunchConfig *, void *, void **, void **);
    int (*set_attribute)(void *, int, int);
    int (*get_global)(uint64_t *, size_t *, void *, const char *);
    int (*encode_tiled)(TensorMap *, int, unsigned, uint64_t, const uint64_t *, const uint64_t *,
                        const unsigned *, const unsigned *, int, int, int, int);
    int (*encode_im2col)(TensorMap *, int, unsigned, uint64_t, const uint64_t *, const uint64_t *,
                         const int *, const int *, unsigned, unsigned, const unsigned *, int, int,
                         int, int);
    int (*synchronize)(void);
    int (*release)(uint64_t);
} cu;

static Progress *progress;

static _Noreturn void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("runner: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    if (progress)
        progress->fatal = true;
    exit(EXIT_TROUBLE);
}

static void *resize(void *memory, size_t size)
{
    memory = realloc(memory, size);
    if (!memory)
        die("out of memory");
    return memory;
}

/* ---- files ---- */

static FILE *open_file(const char *name, const char *suffix, const char *mode)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s%s", directory, name, suffix);
    FILE *file = fopen(path, mode);
    if (!file)
        die("%s: %s", path, strerror(errno));
    return file;
}

/* The data is followed by a NUL, so text can be used as a string. */
static Bytes read_file(const char *name, const char *suffix)
{
    FILE *file = open_file(name, suffix, "rb");
    Bytes bytes = { 0 };
    size_t room = 1 << 15;
    do {
        room *= 2;
        bytes.data = resize(bytes.data, room + 1);
        bytes.size += fread(bytes.data + bytes.size, 1, room - bytes.size, file);
        if (ferror(file))
            die("cannot read %s%s", name, suffix);
    } while (!feof(file));
    bytes.data[bytes.size] = 0;
    fclose(file);
    return bytes;
}

static uint8_t *read_range(const char *name, const char *suffix, size_t offset, size_t length)
{
    FILE *file = open_file(name, suffix, "rb");
    uint8_t *data = resize(NULL, length);
    if (fseek(file, (long)offset, SEEK_SET) || fread(data, 1, length, file) != length)
        die("%s%s is shorter than cases.tsv says", name, suffix);
    fclose(file);
    return data;
}

static void write_expected(const Case *c, const uint8_t *data)
{
    FILE *file = open_file(c->family, ".expected", "r+b");
    if (fseek(file, (long)c->output_offset, SEEK_SET) ||
        fwrite(data, 1, c->output_length, file) != c->output_length || fclose(file))
        die("cannot write %s.expected", c->family);
}

/* ---- cases.tsv ---- */

static Type parse_type(const char *name)
{
    static const Type floats[] = {
        { "f16", 2, 10 }, { "bf16", 2, 7 }, { "f32", 4, 23 }, { "f64", 8, 52 }
    };
    for (size_t i = 0; i < sizeof floats / sizeof *floats; i++)
        if (!strcmp(name, floats[i].name))
            return floats[i];
    unsigned bits = strspn(name, "bus") == 1 ? (unsigned)strtoul(name + 1, NULL, 10) : 0;
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
        die("cases.tsv: unknown type '%s'", name);
    return (Type){ name, bits / 8, 0 };
}

static Rule parse_rule(const char *text)
{
    Rule rule = { .any_nan = strcmp(text, "exact") != 0 };
    if (!strcmp(text, "exact") || !strcmp(text, "nan"))
        return rule;
    for (const char *part = text; part; part = strchr(part, '|') ? strchr(part, '|') + 1 : NULL) {
        if (!strncmp(part, "ulp=", 4))
            rule.ulp = strtod(part + 4, NULL);
        else if (!strncmp(part, "rel=2^", 6))
            rule.rel = exp2(strtod(part + 6, NULL));
        else if (!strncmp(part, "abs=2^", 6))
            rule.abs = exp2(strtod(part + 6, NULL));
        else
            die("cases.tsv: unknown rule '%s'", text);
    }
    return rule;
}

/* Reads "N" or "XxYxZ" and returns the product. */
static size_t parse_shape(char *text, unsigned shape[3])
{
    for (int i = 0; i < 3; i++)
        shape[i] = text ? (unsigned)strtoul(strsep(&text, "x"), NULL, 10) : 1;
    return (size_t)shape[0] * shape[1] * shape[2];
}

static Case parse_case(char *line)
{
    char *f[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        if (!(f[i] = strsep(&line, "\t")))
            die("cases.tsv: a line has fewer than %d columns", COLUMNS);
    Case c = { .family = f[0],
               .kernel = f[1],
               .form = f[2],
               .shared = (unsigned)strtoul(f[5], NULL, 10),
               .input_file = f[6],
               .input_offset = strtoul(f[7], NULL, 10),
               .input_length = strtoul(f[8], NULL, 10),
               .operand_bytes = f[9],
               .output_offset = strtoul(f[10], NULL, 10),
               .output_length = strtoul(f[11], NULL, 10),
               .type = parse_type(f[12]),
               .rule_text = f[13],
               .setup = line ? line : "-",
               .rule = parse_rule(f[13]) };
    c.lanes = parse_shape(f[3], c.grid) * parse_shape(f[4], c.block);
    if (!c.lanes || !c.input_length || !c.output_length ||
        c.output_length % (c.lanes * c.type.bytes))
        die("cases.tsv: the sizes of %s do not fit together", c.kernel);
    if (all_exact) {
        c.rule = (Rule){ 0 };
        c.rule_text = "exact";
    }
    return c;
}

/* A word of the setup column, KEY=N or KEY=NxNx..., in each width that the driver takes. */
typedef struct {
    unsigned count; /* 0 if the key is absent */
    uint64_t wide[MAX_RANK];
    unsigned plain[MAX_RANK];
    int with_sign[MAX_RANK];
} Setting;

static Setting setting(const Case *c, const char *key)
{
    Setting s = { 0 };
    size_t length = strlen(key);
    const char *word = c->setup;
    while (word && (strncmp(word, key, length) != 0 || word[length] != '='))
        word = strchr(word, ' ') ? strchr(word, ' ') + 1 : NULL;
    for (const char *at = word ? word + length : ""; (*at == '=' || *at == 'x'); s.count++) {
        char *end;
        long long value = strtoll(at + 1, &end, 10);
        if (s.count == MAX_RANK || end == at + 1)
            die("cases.tsv: cannot read '%s' in the setup of %s", key, c->kernel);
        s.wide[s.count] = (uint64_t)value;
        s.plain[s.count] = (unsigned)value;
        s.with_sign[s.count] = (int)value;
        at = end;
    }
    return s;
}

/* The cases point into `text`. */
static Case *read_cases(char *text, const char *family, size_t *count)
{
    Case *cases = NULL;
    *count = 0;
    strsep(&text, "\n"); /* the heading */
    for (char *line; (line = strsep(&text, "\n"));) {
        if (!*line)
            continue;
        Case c = parse_case(line);
        if (family && strcmp(family, c.family) != 0)
            continue;
        cases = resize(cases, (*count + 1) * sizeof *cases);
        cases[(*count)++] = c;
    }
    if (!*count)
        die("cases.tsv has no forms%s%s", family ? " of family " : "", family ? family : "");
    return cases;
}

/* ---- comparison ---- */

static uint64_t load(const uint8_t *data, unsigned bytes)
{
    uint64_t value = 0;
    while (bytes--)
        value = value << 8 | data[bytes];
    return value;
}

static uint64_t sign_bit(Type t)
{
    assert(t.bytes);
    return UINT64_C(1) << (8 * t.bytes - 1);
}

static double decode(Type t, uint64_t bits)
{
    uint64_t hidden = UINT64_C(1) << t.fraction_bits, fraction = bits & (hidden - 1);
    int top = (int)((sign_bit(t) - 1) >> t.fraction_bits),
        exponent = (int)(bits >> t.fraction_bits) & top;
    double value;
    if (exponent == top)
        value = fraction ? NAN : INFINITY;
    else
        value = ldexp((double)(exponent ? fraction | hidden : fraction),
                      (exponent ? exponent : 1) - top / 2 - (int)t.fraction_bits);
    return bits & sign_bit(t) ? -value : value;
}

static bool matches(Type t, Rule rule, uint64_t expected, uint64_t got)
{
    if (expected == got)
        return true;
    if (!t.fraction_bits || !rule.any_nan)
        return false;
    double x = decode(t, expected), y = decode(t, got);
    if (isnan(x) || isnan(y))
        return isnan(x) && isnan(y);
    if (isinf(x) || isinf(y))
        return false;
    if (rule.abs > 0 && fabs(x - y) <= rule.abs)
        return true;
    if ((expected ^ got) & sign_bit(t))
        return false;
    uint64_t steps = expected > got ? expected - got : got - expected;
    return (double)steps <= rule.ulp || (rule.rel > 0 && fabs(x - y) <= rule.rel * fabs(x));
}

static void report(const Case *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("FAIL %s/%s: %s: ", c->family, c->kernel, c->form);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

static void print_inputs(const Case *c, const uint8_t *input, size_t lane)
{
    size_t stride = c->input_length / c->lanes, offset = 0;
    printf("    inputs  ");
    if (!strcmp(c->operand_bytes, "-"))
        printf(" whole matrices, at offset %zu of %s", c->input_offset, c->input_file);
    for (const char *next = c->operand_bytes; *next >= '1' && *next <= '8';
         next += next[1] ? 2 : 1) {
        unsigned bytes = (unsigned)(*next - '0');
        offset = (offset + bytes - 1) / bytes * bytes;
        if (offset + bytes > stride)
            break;
        printf(" 0x%0*" PRIx64, 2 * (int)bytes, load(input + lane * stride + offset, bytes));
        offset += bytes;
    }
    putchar('\n');
}

static void print_outputs(const Case *c, const char *label, const uint8_t *output, size_t lane)
{
    size_t stride = c->output_length / c->lanes;
    printf("    %-8s", label);
    for (size_t offset = 0; offset < stride; offset += c->type.bytes) {
        uint64_t bits = load(output + lane * stride + offset, c->type.bytes);
        printf(" 0x%0*" PRIx64, 2 * (int)c->type.bytes, bits);
        if (c->type.fraction_bits)
            printf(" (%.9g)", decode(c->type, bits));
    }
    putchar('\n');
}

static bool compare(const Case *c, Rule rule, const uint8_t *input, const uint8_t *expected,
                    const uint8_t *got)
{
    size_t wrong = 0, first = 0, stride = c->output_length / c->lanes;
    unsigned bytes = c->type.bytes;
    for (size_t at = 0; at < c->output_length; at += bytes)
        if (!matches(c->type, rule, load(expected + at, bytes), load(got + at, bytes)) && !wrong++)
            first = at;
    if (!wrong)
        return true;
    report(c, "%zu of %zu values differ (%s), first in lane %zu, element %zu", wrong,
           c->output_length / bytes, recording ? "between two launches" : c->rule_text,
           first / stride, first % stride / bytes);
    print_inputs(c, input, first / stride);
    print_outputs(c, "expected", expected, first / stride);
    print_outputs(c, "got", got, first / stride);
    return false;
}

/* ---- the child: talks to the driver ---- */

static void open_driver(void)
{
    const struct {
        const char *name;
        void *slot;
    } symbols[] = {
        { "cuInit", &cu.init },
        { "cuDeviceGet", &cu.device_get },
        { "cuDevicePrimaryCtxRetain", &cu.context_retain },
        { "cuCtxSetCurrent", &cu.context_set },
        { "cuModuleLoadData", &cu.module_load },
        { "cuModuleGetFunction", &cu.get_function },
        { "cuMemAlloc_v2", &cu.alloc },
        { "cuMemcpyHtoD_v2", &cu.to_device },
        { "cuMemcpyDtoH_v2", &cu.to_host },
        { "cuLaunchKernel", &cu.launch },
        { "cuLaunchKernelEx", &cu.launch_with },
        { "cuFuncSetAttribute", &cu.set_attribute },
        { "cuModuleGetGlobal_v2", &cu.get_global },
        { "cuTensorMapEncodeTiled", &cu.encode_tiled },
        { "cuTensorMapEncodeIm2col", &cu.encode_im2col },
        { "cuCtxSynchronize", &cu.synchronize },
        { "cuMemFree_v2", &cu.release },
    };
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        die("%s", dlerror());
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            die("libcuda.so.1 lacks %s", symbols[i].name);
        memcpy(symbols[i].slot, &address, sizeof address);
    }
    int device, error;
    void *context;
    if ((error = cu.init(0)) || (error = cu.device_get(&device, 0)) ||
        (error = cu.context_retain(&context, device)) || (error = cu.context_set(context)))
        die("cannot set up device 0: CUDA error %d", error);
}

/* A driver error fails the current form and ends this child. */
static void check(const Case *c, const char *call, int error)
{
    if (!error)
        return;
    report(c, "%s gave CUDA error %d", call, error);
    progress->next++;
    exit(EXIT_SUCCESS);
}

/* The map is a parameter of the kernel. The setup may ask for a copy of it in memory too. */
static void encode_map(const Case *c, void *module, uint64_t input, uint64_t output, TensorMap *map)
{
    Setting in_input = setting(c, "input"), dims = setting(c, "dims"), box = setting(c, "box"),
            strides = setting(c, "strides"), steps = setting(c, "steps"),
            lower = setting(c, "lower"), upper = setting(c, "upper");
    uint64_t base =
        in_input.count ? input + in_input.wide[0] : output + setting(c, "output").wide[0];
    int type = setting(c, "type").with_sign[0], swizzle = setting(c, "swizzle").with_sign[0],
        interleave = setting(c, "interleave").with_sign[0], fill = setting(c, "fill").with_sign[0],
        promotion = setting(c, "promotion").with_sign[0];
    if (lower.count)
        check(c, "cuTensorMapEncodeIm2col",
              cu.encode_im2col(map, type, dims.count, base, dims.wide, strides.wide,
                               lower.with_sign, upper.with_sign, box.plain[0], box.plain[1],
                               steps.plain, interleave, swizzle, promotion, fill));
    else
        check(c, "cuTensorMapEncodeTiled",
              cu.encode_tiled(map, type, dims.count, base, dims.wide, strides.wide, box.plain,
                              steps.plain, interleave, swizzle, promotion, fill));

    uint64_t copy = setting(c, "global_map").count ? input : 0;
    if (setting(c, "constant_map").count)
        check(c, "cuModuleGetGlobal", cu.get_global(&copy, NULL, module, "constant_map"));
    if (copy)
        check(c, "cuMemcpyHtoD", cu.to_device(copy, map, sizeof *map));
}

static void start_kernel(const Case *c, void *module, const char *suffix, bool dependent,
                         void **parameters)
{
    char name[256];
    void *function;
    snprintf(name, sizeof name, "%s%s", c->kernel, suffix);
    check(c, "cuModuleGetFunction", cu.get_function(&function, module, name));

    LaunchAttribute attributes[2];
    LaunchConfig config = { .shared = c->shared, .attributes = attributes };
    memcpy(config.grid, c->grid, sizeof config.grid);
    memcpy(config.block, c->block, sizeof config.block);
    Setting cluster = setting(c, "cluster");
    const unsigned *shape = cluster.plain;
    if (cluster.count)
        attributes[config.attribute_count++] =
            (LaunchAttribute){ LAUNCH_CLUSTER, { shape[0], shape[1], shape[2] } };
    if (dependent)
        attributes[config.attribute_count++] = (LaunchAttribute){ LAUNCH_DEPENDENT, { 1 } };
    if (shape[0] * shape[1] * shape[2] > PORTABLE_CLUSTER_SIZE)
        check(c, "cuFuncSetAttribute",
              cu.set_attribute(function, FUNCTION_ALLOWS_LARGE_CLUSTERS, 1));

    if (config.attribute_count)
        check(c, "cuLaunchKernelEx", cu.launch_with(&config, function, parameters, NULL));
    else
        check(c, "cuLaunchKernel",
              cu.launch(function, c->grid[0], c->grid[1], c->grid[2], c->block[0], c->block[1],
                        c->block[2], c->shared, NULL, parameters, NULL));
}

/* Fills `output`, which has room for the guard bytes too. */
static bool launch(const Case *c, void *module, const uint8_t *input, uint8_t *output,
                   uint8_t poison)
{
    size_t length = c->output_length + GUARD_BYTES;
    uint64_t device_input, device_output;
    TensorMap map;
    void *parameters[] = { &device_input, &device_output, &map };
    memset(output, poison, length);
    check(c, "cuMemAlloc", cu.alloc(&device_input, c->input_length));
    check(c, "cuMemAlloc", cu.alloc(&device_output, length));
    check(c, "cuMemcpyHtoD", cu.to_device(device_input, input, c->input_length));
    check(c, "cuMemcpyHtoD", cu.to_device(device_output, output, length));
    if (setting(c, "dims").count)
        encode_map(c, module, device_input, device_output, &map);
    bool dependent = setting(c, "dependent").count;
    if (dependent)
        start_kernel(c, module, "_first", false, parameters);
    start_kernel(c, module, "", dependent, parameters);
    check(c, "cuCtxSynchronize", cu.synchronize());
    check(c, "cuMemcpyDtoH", cu.to_host(output, device_output, length));
    check(c, "cuMemFree", cu.release(device_input));
    check(c, "cuMemFree", cu.release(device_output));
    for (size_t at = c->output_length; at < length; at++)
        if (output[at] != poison) {
            report(c, "wrote past the end of its output");
            return false;
        }
    return true;
}

/* Recording launches twice with different poison, which exposes unwritten and unstable bytes. */
static bool run_case(const Case *c, void *module)
{
    uint8_t *input = read_range(c->input_file, "", c->input_offset, c->input_length);
    uint8_t *got = resize(NULL, c->output_length + GUARD_BYTES);
    uint8_t *expected =
        recording ? resize(NULL, c->output_length + GUARD_BYTES)
                  : read_range(c->family, ".expected", c->output_offset, c->output_length);
    bool passed = (!recording || launch(c, module, input, expected, OTHER_POISON)) &&
                  launch(c, module, input, got, POISON) &&
                  compare(c, recording ? (Rule){ 0 } : c->rule, input, expected, got);
    if (recording && passed)
        write_expected(c, got);
    free(input);
    free(got);
    free(expected);
    return passed;
}

/* Fails every remaining form of the current family. */
static void skip_family(const Case *cases, size_t count, const char *reason)
{
    const char *family = cases[progress->next].family;
    size_t skipped = 0;
    for (; progress->next < count && !strcmp(cases[progress->next].family, family);
         progress->next++)
        skipped++;
    printf("FAIL %s: %s.ptx did not load (%s), so its %zu forms fail\n", family, family, reason,
           skipped);
}

static _Noreturn void run_child(const Case *cases, size_t count)
{
    const char *loaded = "";
    void *module = NULL;
    alarm(SECONDS_PER_FORM);
    open_driver();
    while (progress->next < count) {
        const Case *c = &cases[progress->next];
        alarm(SECONDS_PER_FORM);
        if (strcmp(loaded, c->family) != 0) {
            Bytes ptx = read_file(c->family, ".ptx");
            progress->loading = true;
            int error = cu.module_load(&module, ptx.data);
            progress->loading = false;
            free(ptx.data);
            if (error) {
                char reason[32];
                snprintf(reason, sizeof reason, "CUDA error %d", error);
                skip_family(cases, count, reason);
                continue;
            }
            loaded = c->family;
        }
        progress->passed += run_case(c, module);
        progress->next++;
    }
    exit(EXIT_SUCCESS);
}

/* ---- the parent: restarts the child until every form has had its turn ---- */

static void supervise(const Case *cases, size_t count)
{
    while (progress->next < count) {
        size_t start = progress->next;
        int status;
        progress->loading = false;
        pid_t child = fork();
        if (child == 0)
            run_child(cases, count);
        if (child < 0 || waitpid(child, &status, 0) < 0)
            die("cannot run a child process: %s", strerror(errno));
        if (progress->fatal)
            exit(EXIT_TROUBLE);
        bool orderly = status == 0 && progress->next > start && !progress->loading;
        if (orderly || progress->next == count)
            continue;
        const char *reason = !WIFSIGNALED(status)          ? "the driver ended the process"
                             : WTERMSIG(status) == SIGALRM ? "timed out"
                                                           : strsignal(WTERMSIG(status));
        if (progress->loading)
            skip_family(cases, count, reason);
        else
            report(&cases[progress->next++], "%s", reason);
    }
}

int main(int argc, char **argv)
{
    recording = argc > 1 && !strcmp(argv[1], "--record");
    all_exact = argc > 1 && !strcmp(argv[1], "--exact");
    int first = 1 + (recording || all_exact);
    if (argc <= first || argc > first + 2 || argv[first][0] == '-')
        die("usage: runner [--record | --exact] DIR [FAMILY]");
    directory = argv[first];
    setvbuf(stdout, NULL, _IOLBF, 0);

    size_t count;
    char *text = (char *)read_file("cases.tsv", "").data;
    Case *cases = read_cases(text, argv[first + 1], &count);
    void *shared =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        die("mmap: %s", strerror(errno));
    progress = shared;
    for (size_t i = 0; recording && i < count; i++)
        if (cases[i].output_offset == 0)
            fclose(open_file(cases[i].family, ".expected",
                             "ab")); /* create it, but lose nothing yet */

    supervise(cases, count);
    free(cases);
    free(text);
    printf("%zu passed, %zu failed\n", progress->passed, count - progress->passed);
    return progress->passed == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
