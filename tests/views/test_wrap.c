/* Where lines are broken. */
#include "../base/helpers.h"
#include "views/wrap.h"

static double count_characters(G_GNUC_UNUSED void *context, const char *text)
{
    return (double)g_utf8_strlen(text, -1);
}

static void assert_wrapped(const char *text, double width, const char *expected)
{
    g_autoptr(GPtrArray) lines = ws_wrap(text, width, count_characters, NULL);

    g_ptr_array_add(lines, NULL);

    g_autofree char *joined = g_strjoinv("|", (char **)lines->pdata);

    assert_string_equal(joined, expected);
}

static void words_options_and_paths_stay_whole(G_GNUC_UNUSED void **state)
{
    assert_wrapped("one two three", 7, "one two|three");
    assert_wrapped("use --max-cycles on a/b/c.cu", 6, "use|--max-cycles|on|a/b/c.cu");
    assert_wrapped("", 6, "");
}

static void chinese_needs_no_spaces(G_GNUC_UNUSED void **state)
{
    assert_wrapped("占用率受限于寄存器", 4, "占用率受|限于寄存|器");
    assert_wrapped("每个 CTA 占用", 5, "每个|CTA 占|用");
}

static void punctuation_stays_with_its_text(G_GNUC_UNUSED void **state)
{
    assert_wrapped("等待内存。屏障", 4, "等待内|存。屏障");
    assert_wrapped("缓冲区（共享）", 4, "缓冲区|（共享）");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_options_and_paths_stay_whole),
        cmocka_unit_test(chinese_needs_no_spaces),
        cmocka_unit_test(punctuation_stays_with_its_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
