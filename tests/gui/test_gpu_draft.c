/* The GPU form's model, and the files that it saves. */
#include <unistd.h>

#include "../base/helpers.h"
#include "core/base/paths.h"
#include "gui/gpu_draft.h"
#include "gui/gpu_groups.h"
#include "run/gpu_file.h"

static ws_error error;

static const ws_gpu_key *key_named(const char *name)
{
    const ws_gpu_key *key = ws_gpu_key_find(name, WS_NOWHERE, &error);

    assert_non_null(key);
    return key;
}

static ws_gpu_draft *new_draft(void)
{
    ws_gpu_draft *draft = ws_gpu_draft_new(&(ws_options){ 0 }, NULL, &error);

    assert_non_null(draft);
    return draft;
}

static void assert_same_gpu(const ws_gpu *a, const ws_gpu *b)
{
    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        size_t size = key->type == WS_KEY_TEXT   ? WS_GPU_TEXT_BYTES
                      : key->type == WS_KEY_REAL ? sizeof(double)
                                                 : sizeof(uint32_t);

        if (memcmp((const char *)a + key->offset, (const char *)b + key->offset, size) != 0)
            fail_msg("%s differs", key->key);
    }
}

/* A real gets a value that needs 17 digits. */
static void change_key(ws_gpu_draft *draft, const ws_gpu_key *key)
{
    g_auto(GStrv) choices = g_strsplit(key->choices ? key->choices : "a \"b\" \\n #é;", "|", 0);
    double number = g_ascii_strtod(ws_gpu_draft_text(draft, key), NULL);

    if (key->type == WS_KEY_REAL)
        ws_gpu_draft_type(draft, key, ws_gpu_exact_number(number * 1.0000000000000003 + 1e-3).text);
    for (char **choice = choices; key->type == WS_KEY_TEXT && *choice; choice++)
        if (!ws_gpu_draft_is_changed(draft, key))
            ws_gpu_draft_type(draft, key, *choice);
    if (key->type != WS_KEY_INT)
        return;
    ws_gpu_draft_type(draft, key, ws_gpu_exact_number(number ? 2 * number : 1).text);
    if (ws_gpu_draft_faulty_key(draft)) {
        ws_gpu_draft_type(draft, key, NULL);
        ws_gpu_draft_scale(draft, key, 0.5);
    }
}

static void every_key_survives_a_file_and_the_options(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_gpu_draft) draft = new_draft();
    ws_options options = { 0 };
    ws_gpu loaded;

    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        change_key(draft, key);
        if (!ws_gpu_draft_is_changed(draft, key) || ws_gpu_draft_faulty_key(draft))
            fail_msg("the test found no other value for %s", key->key);
    }
    ws_gpu edited = *ws_gpu_draft_gpu(draft);

    ws_gpu_draft_apply(draft, &options);
    assert_int_equal(options.setting_count, ws_gpu_key_count);
    assert_true(ws_options_load_gpu(&options, &loaded, &error));
    assert_same_gpu(&loaded, &edited);

    for (int turn = 0; turn < 2; turn++) { /* the second saves over its own base */
        assert_true(ws_gpu_draft_save(draft, "all.cfg", &error));
        assert_true(ws_gpu_load(&loaded, "all.cfg", &error));
        assert_same_gpu(&loaded, &edited);
    }
    ws_gpu_draft_apply(draft, &options);
    assert_int_equal(options.setting_count, 0);
    ws_options_free(&options);
}

static void the_ends_of_each_real_range_survive_a_file(G_GNUC_UNUSED void **state)
{
    for (int greatest = 0; greatest < 2; greatest++) {
        g_autoptr(ws_gpu_draft) draft = new_draft();
        ws_gpu loaded;

        ws_gpu_draft_type(draft, key_named("name"), "ends");
        for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++)
            if (key->type == WS_KEY_REAL)
                ws_gpu_draft_scale(draft, key, greatest ? 1e30 : 1e-30);
        ws_gpu edited = *ws_gpu_draft_gpu(draft);
        assert_true(ws_gpu_draft_save(draft, "extreme.cfg", &error));
        assert_true(ws_gpu_load(&loaded, "extreme.cfg", &error));
        assert_same_gpu(&loaded, &edited);
    }
}

static void a_saved_gpu_does_not_pass_for_its_base(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_gpu_draft) draft = new_draft();

    ws_gpu_draft_scale(draft, key_named("l2.size_kib"), 0.5);
    assert_true(ws_gpu_draft_save(draft, "half.cfg", &error));
    assert_string_equal(ws_gpu_draft_gpu(draft)->name, "half");
    assert_true(ws_gpu_draft_rebase(draft, WS_DEFAULT_GPU, &error));
    assert_false(ws_gpu_draft_is_changed(draft, key_named("l2.size_kib")));
}

static void nothing_is_saved_among_the_shipped(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_gpu_draft) draft = new_draft();
    char folder[PATH_MAX];

    assert_true(ws_path(WS_DIR_DATA, "gpus", folder, &error));
    assert_int_equal(symlink(folder, "link"), 0);
    assert_false(ws_gpu_draft_save(draft, "link/mine.cfg", &error));
    assert_non_null(strstr(error.message, "another folder"));
    assert_string_equal(ws_gpu_draft_base(draft), WS_DEFAULT_GPU);
}

static void a_fault_is_told_at_its_keys(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_gpu_draft) draft = new_draft();
    const ws_gpu_key *l1 = key_named("l1.size_kib"), *shared = key_named("shared.max_kib");

    ws_gpu_draft_type(draft, l1, "12x");
    assert_string_equal(ws_gpu_draft_text(draft, l1), "12x");
    assert_non_null(strstr(ws_gpu_draft_fault(draft, l1), "must be a number"));
    assert_null(ws_gpu_draft_fault(draft, shared));

    ws_gpu_draft_type(draft, l1, " 64 ");
    assert_non_null(strstr(ws_gpu_draft_fault(draft, l1), "part of L1"));
    assert_string_equal(ws_gpu_draft_fault(draft, shared), ws_gpu_draft_fault(draft, l1));
    assert_ptr_equal(ws_gpu_draft_faulty_key(draft), l1);

    ws_gpu_draft_type(draft, shared, "32");
    assert_null(ws_gpu_draft_faulty_key(draft));
}

static void another_base_keeps_the_changes(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_gpu_draft) draft =
        ws_gpu_draft_new(&(ws_options){ .settings = (char *[]){ "l2.ways=4" }, 1 }, NULL, &error);

    write_file("small.cfg", "format = 1; base = \"h100\"; sm = { count = 7; };");
    write_file("wrong.cfg", "format = 1; base = \"h100\";\nsm = { count = 0; };");
    assert_true(ws_gpu_draft_rebase(draft, "small.cfg", &error));
    assert_false(ws_gpu_draft_rebase(draft, "wrong.cfg", &error));
    assert_error(&error, "wrong.cfg:2", "sm.count");
    assert_int_equal(ws_gpu_draft_gpu(draft)->sm_count, 7);
    assert_int_equal(ws_gpu_draft_gpu(draft)->l2_ways, 4);
    assert_true(g_path_is_absolute(ws_gpu_draft_base(draft)));
}

static void a_search_puts_names_before_meanings(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) l2 = ws_gpu_search("L2"), words = ws_gpu_search(" size  cache l2");
    g_autoptr(GPtrArray) none = ws_gpu_search("zzz");

    assert_ptr_equal(l2->pdata[0], key_named("l2.size_kib"));
    assert_true(g_ptr_array_find(l2, key_named("crossbar.latency"), NULL));
    assert_int_equal(words->len, 1);
    assert_ptr_equal(words->pdata[0], key_named("l2.size_kib"));
    assert_int_equal(none->len, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_survives_a_file_and_the_options),
        cmocka_unit_test(the_ends_of_each_real_range_survive_a_file),
        cmocka_unit_test(a_saved_gpu_does_not_pass_for_its_base),
        cmocka_unit_test(nothing_is_saved_among_the_shipped),
        cmocka_unit_test(a_fault_is_told_at_its_keys),
        cmocka_unit_test(another_base_keeps_the_changes),
        cmocka_unit_test(a_search_puts_names_before_meanings),
    };

    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder);
}
