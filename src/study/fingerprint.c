#include "study/fingerprint.h"

#include <dirent.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "core/base/config_text.h"
#include "core/base/gpu_keys.h"
#include "core/base/paths.h"
#include "run/target.h"
#include "study/files.h"

enum { CHUNK_BYTES = 1 << 16, MOST_TEXT_BYTES = 64 << 20 };

typedef XXH3_state_t hash_state;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hash_state, XXH3_freeState)

/* A file, as the hasher first found it. */
typedef struct {
    char *hash;       /* of its bytes */
    GPtrArray *names; /* of the files that it names, from its folder */
} known_file;

static hash_state *start_hash(void)
{
    hash_state *state = XXH3_createState();

    XXH3_64bits_reset(state);
    return state;
}

static void add_text(hash_state *state, const char *text)
{
    XXH3_64bits_update(state, text, strlen(text) + 1);
}

static void add_texts(hash_state *state, char *const *texts)
{
    for (; *texts; texts++)
        add_text(state, *texts);
    add_text(state, "\n");
}

static char *end_hash(const hash_state *state)
{
    return g_strdup_printf("%016" PRIx64, (uint64_t)XXH3_64bits_digest(state));
}

static void add_bytes_of(hash_state *state, const char *path)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    FILE *file = fopen(path, "rbe");

    for (size_t size; file && (size = fread(chunk, 1, CHUNK_BYTES, file));)
        XXH3_64bits_update(state, chunk, size);
    if (file)
        fclose(file);
}

static void find_named_files(GPtrArray *names, const ws_setting *setting)
{
    static const char *const keys[] = { "ptx", "source", "file", NULL };
    const char *key = config_setting_name(setting), *name = config_setting_get_string(setting);

    if (key && name && g_strv_contains(keys, key))
        g_ptr_array_add(names, g_strdup(name));
    for (int i = 0; i < config_setting_length(setting); i++)
        find_named_files(names, config_setting_get_elem(setting, i));
}

static void find_included_files(GPtrArray *names, const char *text)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("#[ \\t]*include[ \\t]*\"([^\"\\n]+)\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(names, g_match_info_fetch(match, 1));
}

static bool is_source(const char *path)
{
    static const char *const endings[] = { ".cu", ".cuh", ".cl", ".h", ".hpp", ".inc", NULL };
    const char *ending = strrchr(path, '.');

    return ending && g_strv_contains(endings, ending);
}

/* A wrong launch file names nothing; its run will say what is wrong with it. */
static void find_names(GPtrArray *names, const char *path)
{
    bool is_launch_file = ws_target_kind_of(path) == WS_TARGET_LAUNCH_FILE;
    g_autofree char *text = NULL;
    ws_error error;
    size_t size;

    if (!(is_launch_file || is_source(path)) || !g_file_get_contents(path, &text, &size, NULL))
        return;

    ws_setting *root = is_launch_file ? ws_config_parse(path, text, size, &error) : NULL;
    if (root)
        find_named_files(names, root);
    else
        find_included_files(names, text);
    ws_config_free(root);
}

static char *identify(const struct stat *file)
{
    return g_strdup_printf("%ju %ju", (uintmax_t)file->st_dev, (uintmax_t)file->st_ino);
}

static const known_file *get_to_know(ws_hasher *hasher, const char *path, const struct stat *file)
{
    g_autofree char *identity = identify(file);
    known_file *known = g_hash_table_lookup(hasher, identity);

    if (known)
        return known;

    g_autoptr(hash_state) state = start_hash();
    add_bytes_of(state, path);
    known = g_new(known_file, 1);
    *known = (known_file){ end_hash(state), g_ptr_array_new_with_free_func(g_free) };
    if (file->st_size <= MOST_TEXT_BYTES)
        find_names(known->names, path);
    g_hash_table_insert(hasher, g_steal_pointer(&identity), known);
    return known;
}

static void forget(void *data)
{
    known_file *known = data;

    g_free(known->hash);
    g_ptr_array_unref(known->names);
    g_free(known);
}

ws_hasher *ws_hasher_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, forget);
}

/* Over a file with all that it names, or a folder with all that it holds. */
typedef struct {
    hash_state *state;
    ws_hasher *hasher;
    GHashTable *visited; /* since files may name each other */
} walk;

static void visit(const walk *walk, const char *path);

/* A study's results may lie within a folder that it depends on. */
static void visit_folder(const walk *walk, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);

    for (int i = 0; i < count; i++) {
        g_autofree char *path = g_build_filename(folder, entries[i]->d_name, NULL);
        g_autofree char *lock = g_build_filename(path, WS_STUDY_LOCK, NULL);

        if (entries[i]->d_name[0] != '.' && access(lock, F_OK) != 0) {
            add_text(walk->state, entries[i]->d_name);
            visit(walk, path);
        }
        free(entries[i]);
    }
    free(entries);
}

static void visit(const walk *walk, const char *path)
{
    struct stat file;

    add_text(walk->state, "");
    if (stat(path, &file) != 0 || !g_hash_table_add(walk->visited, identify(&file)))
        return;
    if (S_ISDIR(file.st_mode))
        visit_folder(walk, path);
    if (!S_ISREG(file.st_mode))
        return;

    const known_file *known = get_to_know(walk->hasher, path, &file);
    g_autofree char *folder = g_path_get_dirname(path);

    add_text(walk->state, known->hash);
    for (guint i = 0; i < known->names->len; i++) {
        g_autofree char *named = ws_path_from(folder, known->names->pdata[i]);

        visit(walk, named);
    }
}

static void add_path(hash_state *state, ws_hasher *hasher, const char *path)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    visit(&(walk){ state, hasher, visited }, path);
}

static void add_file(hash_state *state, ws_hasher *hasher, const ws_order *order, const char *name)
{
    g_autofree char *path = name && *name ? ws_order_path(order, name) : NULL;

    add_path(state, hasher, path ? path : "");
}

/* The library itself, since whoever changes the model does not change the version each time. It
 * lies with the adapters in a build tree, and above them once it is installed. */
static bool add_simulator(hash_state *state, ws_hasher *hasher, ws_error *error)
{
    char path[PATH_MAX];

    add_text(state, PACKAGE_VERSION);
    if (!ws_path(WS_DIR_ADAPTERS, "libwarpscope.so.0", path, error) ||
        (access(path, F_OK) != 0 && !ws_path(WS_DIR_ADAPTERS, "../libwarpscope.so.0", path, error)))
        return false;
    add_path(state, hasher, path);
    return true;
}

/* The GPU counts by its values, however they were come by. */
static bool add_simulation(hash_state *state, ws_hasher *hasher, const ws_order *order,
                           ws_error *error)
{
    g_auto(ws_options) options = { 0 };
    ws_gpu_entry entry;
    ws_gpu gpu;

    if (!ws_order_options(order, &options, error) || !ws_options_load_gpu(&options, &gpu, error))
        return false;
    for (size_t i = 0; ws_gpu_entry_at(&gpu, i, &entry); i++)
        if (!entry.is_path)
            add_text(state, entry.value);
    add_file(state, hasher, order, options.substitute);

    ws_options rest = options;
    rest.gpu = rest.substitute = *rest.plugins = NULL;
    rest.allow_plugins = false;
    rest.setting_count = 0;
    rest.threads = 1;
    rest.vector_level = WS_BEST_VECTOR_LEVEL;

    g_autofree char *text = ws_options_format(&rest);
    if (!text)
        return ws_fail_no_memory(error);
    add_text(state, text);
    return true;
}

char *ws_fingerprint(ws_hasher *hasher, const ws_order *order, ws_error *error)
{
    g_autoptr(hash_state) state = start_hash();
    g_autofree char *target = ws_order_target(order);
    g_autofree char *found = strchr(target, '/') ? NULL : g_find_program_in_path(target);

    if (!add_simulator(state, hasher, error) || !add_simulation(state, hasher, order, error))
        return NULL;
    add_text(state, order->place);
    add_texts(state, order->command);
    add_texts(state, order->words);
    add_file(state, hasher, order, found ? found : target);
    add_file(state, hasher, order, order->input);
    for (char **name = order->files; *name; name++)
        add_file(state, hasher, order, *name);
    return end_hash(state);
}

static char *find_argument(const ws_order *order, const char *word, struct stat *file)
{
    const char *equals = strchr(word, '=');
    g_autofree char *path = ws_order_path(order, word);

    if (stat(path, file) == 0 && S_ISREG(file->st_mode))
        return g_steal_pointer(&path);
    return equals ? find_argument(order, equals + 1, file) : NULL;
}

char *ws_argument_hash(ws_hasher *hasher, const ws_order *order, const char *word)
{
    g_autofree char *path = find_argument(order, word, &(struct stat){ 0 });
    g_autoptr(hash_state) state = start_hash();

    if (!path)
        return g_strdup("");
    add_path(state, hasher, path);
    return end_hash(state);
}

char *ws_argument_stamp(const ws_order *order, const char *word)
{
    struct stat file;
    g_autofree char *path = find_argument(order, word, &file);

    return path ? g_strdup_printf("%jd %jd %ld", (intmax_t)file.st_size,
                                  (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec)
                : g_strdup("");
}
