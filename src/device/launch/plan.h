/* A launch file that has been read and checked: its module is loaded, its buffers are allocated and
 * its kernels are lowered, but nothing has been submitted. All of this needs the device's lock. */
#pragma once

#include "core/exec/tensor_map.h"
#include "device/device.h"
#include "device/launch/contents.h"

typedef struct {
    const ws_setting *entry;
    const char *name;
    uint64_t address;
    uint64_t count; /* a variable may have more than its contents */
    bool is_variable;
    ws_contents contents;
} ws_plan_buffer;

typedef struct {
    const char *name;
    ws_tensor_map map;
    uint64_t address; /* of its copy in memory; 0 unless a kernel takes it by pointer */
} ws_plan_tensor_map;

typedef struct {
    ws_command command;
    uint8_t *params;
    int64_t repeat;
} ws_plan_launch;

typedef struct {
    ws_loc loc;
    const ws_plan_buffer *buffer;
    const ws_plan_buffer *same_as; /* or null, and the contents say what is expected */
    uint64_t first;
    double tolerance;
    ws_contents contents;
} ws_plan_check;

typedef struct {
    warpscope_device *device;
    char *text, *ptx_text;
    ws_setting *root;
    warpscope_module *module;
    ws_plan_buffer *buffers;
    ws_plan_tensor_map *tensor_maps;
    ws_plan_launch *launches;
    ws_plan_check *checks;
    unsigned buffer_count, tensor_map_count, launch_count, check_count;
    bool owns_heap;
    bool checks_bind; /* else a mismatch is only noted */
} ws_plan;

/* Start from { .device = device }, and free the plan on failure too, with an empty queue. */
bool ws_plan_read(ws_plan *plan, const char *path, ws_error *error);
void ws_plan_free(ws_plan *plan);

#define WS_PLACEMENT_KEYS "address", "physical", "memory", "variable"
/* By ws_buffer_kind, and ended by null. */
extern const char *const ws_memory_keys[];

/* Gives memory to the buffers that have been read, and to the variables of the parsed module. */
bool ws_plan_place_buffers(ws_plan *plan, ws_error *error);
bool ws_plan_read_heap(ws_plan *plan, ws_error *error);

const ws_plan_buffer *ws_plan_buffer_named(const ws_plan *plan, const char *name);
/* The same, but null is a failure, which is reported at `setting`. */
const ws_plan_buffer *ws_plan_find_buffer(const ws_plan *plan, const ws_setting *setting,
                                          const char *name, ws_error *error);
bool ws_plan_read_launch(const ws_plan *plan, const ws_setting *group, ws_plan_launch *launch,
                         ws_error *error);

bool ws_plan_read_tensor_map(ws_plan *plan, const ws_setting *entry, ws_error *error);
ws_plan_tensor_map *ws_plan_tensor_map_named(const ws_plan *plan, const char *name);
/* Gives `param` the map that `setting` names, or its address. */
bool ws_plan_pass_tensor_map(const ws_plan *plan, const ws_setting *setting,
                             const ws_variable *param, uint8_t *bytes, ws_error *error);
