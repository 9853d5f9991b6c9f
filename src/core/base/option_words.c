/* Finding the options in a command line, or in one text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/nearest.h"
#include "core/base/options.h"

#define BLANKS " \t\r\n"

static const ws_option *find_option(const ws_option *table, size_t count, ws_nearest *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name->typed, table[i].name) == 0)
            return &table[i];
        ws_nearest_offer(name, table[i].name);
    }
    return NULL;
}

bool ws_options_take(ws_options *options, char *const **words, const ws_option *more,
                     size_t more_count, ws_error *error)
{
    const char *word = *(*words)++;
    size_t length = strcspn(word, "=");
    const char *value = word[length] ? word + length + 1 : NULL;
    char name[64];
    ws_nearest nearest = { .typed = name };

    snprintf(name, sizeof name, "%.*s", (int)ws_min(length, sizeof name), word);
    const ws_option *option = find_option(ws_option_table, ws_option_count, &nearest);
    if (!option)
        option = find_option(more, more_count, &nearest);
    if (!option) {
        ws_fail(error, WS_NOWHERE, _("unknown option '%s'"), name);
        return ws_nearest_suggest(&nearest, error);
    }
    if (!option->argument && value)
        return ws_fail(error, WS_NOWHERE, _("%s takes no value"), name);
    if (option->argument && !value && **words && strncmp(**words, "--", 2) != 0)
        value = *(*words)++;
    if (option->argument && (!value || !*value))
        return ws_fail(error, WS_NOWHERE, _("%s needs a value: %s %s"), name, name,
                       option->argument);
    return option->apply(options, value, error);
}

/* Copies the word at `*text` to `*out` without its quoting, and moves both past it. */
static bool unquote_word(const char **text, char **out, ws_error *error)
{
    const char *at = *text;
    char quote = 0;

    for (; *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
            *(*out)++ = *++at;
        else
            *(*out)++ = *at;
    }
    *(*out)++ = '\0';
    *text = at;
    return !quote || ws_fail(error, WS_NOWHERE, _("a quotation mark (%c) is not closed"), quote);
}

bool ws_options_parse(ws_options *options, const char *text, ws_error *error)
{
    size_t length = strlen(text), count = 0;
    char **words = calloc(length / 2 + 2, sizeof(char *));
    char *letters = malloc(length + 1), *out = letters;
    bool ok = words && letters;

    if (!ok)
        ws_fail_no_memory(error);
    while (ok && *(text += strspn(text, BLANKS))) {
        words[count++] = out;
        ok = unquote_word(&text, &out, error);
    }
    for (char *const *next = words; ok && *next;)
        ok = ws_options_take(options, &next, NULL, 0, error);
    free(letters);
    free(words);
    return ok && ws_options_check(options, error);
}
