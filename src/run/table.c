/* Moves the rows of schema.h's tables in and out of SQL. */
#include <string.h>

#include "run/schema.h"

/* A warp slot is written as 'a' plus its state, or as this if it is empty. */
#define EMPTY_SLOT '.'

int ws_table_key_count(const ws_table *table)
{
    int count = 0;

    while (count < WS_MOST_KEYS && table->keys[count])
        count++;
    return count;
}

int ws_table_column_count(const ws_table *table)
{
    return (int)(table->column_count + table->counter_count);
}

ws_column ws_table_column(const ws_table *table, int index)
{
    if ((size_t)index < table->column_count)
        return table->columns[index];

    const ws_stat_info *stat = &table->counters[index - table->column_count];
    return (ws_column){ .name = stat->key,
                        .type = WS_COLUMN_UNSIGNED,
                        .offset = table->counters_offset + stat->offset,
                        .size = sizeof(uint64_t),
                        .is_optional = true };
}

static char *join_keys(const ws_table *table, const char *separator)
{
    return g_strjoin(separator, table->keys[0], table->keys[1], table->keys[2], NULL);
}

static const char *sql_type(ws_column_type type)
{
    if (type == WS_COLUMN_UNSIGNED || type == WS_COLUMN_FLAG)
        return "INTEGER";
    return type == WS_COLUMN_REAL ? "REAL" : "TEXT";
}

char *ws_table_create_sql(const ws_table *table)
{
    g_autofree char *typed_keys = join_keys(table, " INTEGER, "), *keys = join_keys(table, ", ");
    GString *sql = g_string_new(NULL);

    g_string_printf(sql, "CREATE TABLE %s (%s INTEGER", table->name, typed_keys);
    for (int i = 0; i < ws_table_column_count(table); i++) {
        ws_column column = ws_table_column(table, i);

        g_string_append_printf(sql, ",\n    %s %s", column.name, sql_type(column.type));
    }
    /* A single key is the rowid. Without a rowid, several keys need no index beside the table. */
    g_string_append_printf(sql, ",\n    PRIMARY KEY (%s))%s", keys,
                           table->keys[1] ? " WITHOUT ROWID" : "");
    return g_string_free(sql, false);
}

char *ws_table_insert_sql(const ws_table *table)
{
    GString *sql = g_string_new(NULL);

    g_string_printf(sql, "INSERT INTO %s VALUES (?", table->name);
    for (int i = 1; i < ws_table_key_count(table) + ws_table_column_count(table); i++)
        g_string_append(sql, ", ?");
    return g_string_free(g_string_append_c(sql, ')'), false);
}

char *ws_table_select_sql(const ws_table *table, sqlite3 *database)
{
    g_autofree char *keys = join_keys(table, ", ");
    GString *sql = g_string_new(NULL);

    g_string_printf(sql, "SELECT %s", keys);
    for (int i = 0; i < ws_table_column_count(table); i++) {
        ws_column column = ws_table_column(table, i);
        bool is_missing = column.is_optional &&
                          sqlite3_table_column_metadata(database, NULL, table->name, column.name,
                                                        NULL, NULL, NULL, NULL, NULL) != SQLITE_OK;
        const char *nothing = column.type == WS_COLUMN_TEXT ? "''" : "0";

        g_string_append_printf(sql, ", %s", is_missing ? nothing : column.name);
    }
    g_string_append_printf(sql, " FROM %s ORDER BY %s", table->name, keys);
    return g_string_free(sql, false);
}

/* Hosts are little-endian, as the simulated GPU's memory needs them to be. */
static uint64_t get_unsigned(const void *member, size_t size)
{
    uint64_t value = 0;

    memcpy(&value, member, size);
    return value;
}

static bool put_unsigned(void *member, size_t size, uint64_t value)
{
    memcpy(member, &value, size);
    return get_unsigned(member, size) == value;
}

static void bind_slots(const uint8_t *slots, sqlite3_stmt *statement, int place)
{
    char letters[WS_MAX_SM_WARPS];
    int length = 0;

    for (int i = 0; i < WS_MAX_SM_WARPS; i++) {
        letters[i] = (char)(slots[i] < WS_STATE_EMPTY ? 'a' + slots[i] : EMPTY_SLOT);
        length = letters[i] == EMPTY_SLOT ? length : i + 1;
    }
    sqlite3_bind_text(statement, place, letters, length, SQLITE_TRANSIENT);
}

static bool read_slots(uint8_t *slots, const char *letters)
{
    memset(slots, WS_STATE_EMPTY, WS_MAX_SM_WARPS);
    for (size_t i = 0; letters[i]; i++) {
        bool is_state = letters[i] >= 'a' && letters[i] < 'a' + WS_STATE_COUNT;

        if (i == WS_MAX_SM_WARPS || (!is_state && letters[i] != EMPTY_SLOT))
            return false;
        if (is_state)
            slots[i] = (uint8_t)(letters[i] - 'a');
    }
    return true;
}

void ws_column_bind(const ws_column *column, const void *row, sqlite3_stmt *statement, int place)
{
    const void *member = (const char *)row + column->offset;

    switch (column->type) {
    case WS_COLUMN_UNSIGNED:
    case WS_COLUMN_FLAG:
        sqlite3_bind_int64(statement, place, (sqlite3_int64)get_unsigned(member, column->size));
        break;
    case WS_COLUMN_REAL:
        sqlite3_bind_double(statement, place, *(const double *)member);
        break;
    case WS_COLUMN_TEXT:
        sqlite3_bind_text(statement, place, *(const char *const *)member, -1, SQLITE_STATIC);
        break;
    case WS_COLUMN_TERM:
        sqlite3_bind_text(statement, place, column->terms[get_unsigned(member, column->size)].key,
                          -1, SQLITE_STATIC);
        break;
    case WS_COLUMN_SLOTS:
        bind_slots(member, statement, place);
        break;
    }
}

static bool read_text(const ws_column *column, void *member, const char *text)
{
    if (column->type == WS_COLUMN_SLOTS)
        return read_slots(member, text);
    if (column->type == WS_COLUMN_TEXT) {
        *(const char **)member = text;
        return true;
    }
    for (size_t i = 0; i < column->term_count; i++)
        if (strcmp(text, column->terms[i].key) == 0)
            return put_unsigned(member, column->size, i);
    return false;
}

bool ws_column_read(const ws_column *column, void *row, sqlite3_stmt *statement, int place)
{
    void *member = (char *)row + column->offset;
    sqlite3_value *value = sqlite3_column_value(statement, place);
    const unsigned char *text;

    switch (column->type) {
    case WS_COLUMN_UNSIGNED:
        return sqlite3_value_type(value) == SQLITE_INTEGER &&
               put_unsigned(member, column->size, (uint64_t)sqlite3_value_int64(value));
    case WS_COLUMN_FLAG:
        *(bool *)member = sqlite3_value_int64(value);
        return true;
    case WS_COLUMN_REAL:
        *(double *)member = sqlite3_value_double(value);
        return true;
    default:
        text = sqlite3_value_text(value);
        return text && read_text(column, member, (const char *)text);
    }
}

int ws_database_open(const char *path, int flags, sqlite3 **database)
{
    g_autofree char *plain = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);

    return sqlite3_open_v2(plain, database, flags | SQLITE_OPEN_NOMUTEX, NULL);
}
