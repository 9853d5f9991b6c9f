#include "core/ptx/opcode.h"

#include "core/base/nearest.h"
#include "core/ptx/names.h"
#include "core/ptx/table.h"

/* Words of one of these classes, other than the first, keep their written order. */
typedef enum { FREE_WORD, TYPE_WORD, LAYOUT_WORD } word_class;

typedef struct {
    const ptx_name *name;
    ws_loc loc;
    ptx_span head, words[PTX_MAX_MODIFIERS];
    word_class classes[PTX_MAX_MODIFIERS];
    unsigned count;
} spelling;

/* How a spelling fares against one row. */
typedef struct {
    const ptx_row *row;
    uint32_t unused;  /* a bit for each word that no group took */
    ptx_span missing; /* the first group that got no word */
    unsigned faults;
    ptx_span meanings[2 * PTX_MAX_MODIFIERS];
    unsigned meaning_count;
} trial;

/* Whether `word` is a shape that has a number where `pattern` has N. */
static bool fits_shape(ptx_span pattern, ptx_span word)
{
    const char *wild = memchr(pattern.text, 'N', pattern.length);
    unsigned n = 0;

    if (!wild || *pattern.text != 'm' || word.length < pattern.length ||
        word.length > pattern.length + 2)
        return false;

    size_t head = wild - pattern.text, tail = pattern.length - head - 1;

    for (size_t i = head; i < word.length - tail; i++)
        n = word.text[i] >= '0' && word.text[i] <= '9' ? 10 * n + (word.text[i] - '0') : 1000;
    return n && n <= 256 && n % 8 == 0 && !memcmp(word.text, pattern.text, head) &&
           !memcmp(word.text + word.length - tail, wild + 1, tail);
}

/* The place of `word` among the choices of a group, or -1. */
static int find_choice(ptx_span group, ptx_span word, ptx_span *meaning)
{
    for (int place = 0; group.length; place++) {
        ptx_span choice = ptx_span_take(&group, '|'), rest = choice;
        ptx_span written = ptx_span_take(&rest, '=');

        if (ptx_span_equal(written, word) || fits_shape(written, word)) {
            if (meaning)
                *meaning = written.length == choice.length ? word : rest;
            return place;
        }
    }
    return -1;
}

static bool take_word(trial *trial, const spelling *spelling, ptx_span group)
{
    unsigned passed = 0;

    WS_EACH_BIT (i, trial->unused) {
        word_class class = spelling->classes[i];

        if ((class == FREE_WORD || !(passed >> class & 1)) &&
            find_choice(group, spelling->words[i], &trial->meanings[trial->meaning_count]) >= 0) {
            trial->meaning_count++;
            trial->unused &= ~(1U << i);
            return true;
        }
        passed |= 1U << class;
    }
    return false;
}

static void try_row(trial *result, const ptx_row *row, const spelling *spelling)
{
    *result = (trial){ .row = row, .unused = (1U << spelling->count) - 1 };
    for (ptx_span groups = ptx_span_of(row->modifiers); groups.length;) {
        ptx_span group = ptx_span_take(&groups, ' ');
        bool optional = ptx_span_skip(&group, '?');

        if (ptx_span_is(group, "*"))
            result->unused = 0;
        else if (ptx_span_skip(&group, '='))
            result->meanings[result->meaning_count++] = group;
        else if (!take_word(result, spelling, group) && !optional && !result->faults++)
            result->missing = group;
    }
    /* The row that fits the types best explains a mistake best. */
    WS_EACH_BIT (i, result->unused)
        result->faults += spelling->classes[i] == TYPE_WORD ? 4 : 2;
}

static bool row_is_named(const ptx_row *row, ptx_span head)
{
    return find_choice(ptx_span_of(row->name), head, NULL) >= 0;
}

static const char *copy(ptx_parser *parser, ptx_span span)
{
    return ws_arena_strndup(&parser->scratch, span.text, span.length);
}

static _Noreturn void refuse_opcode(ptx_parser *parser, const spelling *spelling)
{
    ws_nearest search = { .typed = copy(parser, spelling->head) };

    for (size_t i = 0; i < ptx_row_count; i++)
        for (ptx_span names = ptx_span_of(ptx_rows[i].name); names.length;)
            ws_nearest_offer(&search, copy(parser, ptx_span_take(&names, '|')));
    ws_fail(parser->error, spelling->loc, _("unknown instruction '%s'"), search.typed);
    ws_nearest_suggest(&search, parser->error);
    ptx_give_up(parser);
}

static ptx_span take_choice(ptx_span *group)
{
    ptx_span choice = ptx_span_take(group, '|');

    return ptx_span_take(&choice, '=');
}

typedef WS_LIST(const char *) word_list;

static bool has_word(const word_list *words, ptx_span word)
{
    for (uint32_t i = 0; i < words->count; i++)
        if (ptx_span_is(word, words->items[i]) || fits_shape(ptx_span_of(words->items[i]), word))
            return true;
    return false;
}

/* Every modifier that some row of an opcode takes. */
static word_list words_of(ptx_parser *parser, ptx_span head)
{
    word_list words = { 0 };

    for (size_t i = 0; i < ptx_row_count; i++) {
        if (!row_is_named(&ptx_rows[i], head))
            continue;
        for (ptx_span groups = ptx_span_of(ptx_rows[i].modifiers); groups.length;) {
            ptx_span group = ptx_span_take(&groups, ' ');

            ptx_span_skip(&group, '?');
            while (group.length) {
                ptx_span word = take_choice(&group);

                if (word.length && !ptx_span_is(word, "*") && !has_word(&words, word))
                    *WS_PUSH(&parser->scratch, &words) = copy(parser, word);
            }
        }
    }
    return words;
}

static ws_loc place_of(const spelling *spelling, unsigned word)
{
    ws_loc loc = spelling->loc;

    loc.column += spelling->words[word].text - spelling->name->text - 1;
    return loc;
}

static _Noreturn void refuse_word(ptx_parser *parser, const spelling *spelling, unsigned word,
                                  const word_list *known)
{
    ws_nearest search = { .typed = ptx_join(parser, "", ".", copy(parser, spelling->words[word])) };
    const char *head = copy(parser, spelling->head), *lead = _("; it takes");

    if (spelling->classes[word] == TYPE_WORD) {
        ws_fail(parser->error, place_of(spelling, word), _("'%s' does not take the type '%s'"),
                head, search.typed);
        for (uint32_t i = 0; i < known->count; i++) {
            if (ptx_type_named(ptx_span_of(known->items[i])) != WS_NONE) {
                ws_error_append(parser->error, "%s .%s", lead, known->items[i]);
                lead = ",";
            }
        }
    } else {
        ws_fail(parser->error, place_of(spelling, word), _("'%s' has no modifier '%s'"), head,
                search.typed);
        for (uint32_t i = 0; i < known->count; i++)
            ws_nearest_offer(&search, ptx_join(parser, "", ".", known->items[i]));
        ws_nearest_suggest(&search, parser->error);
    }
    ptx_give_up(parser);
}

static _Noreturn void refuse_modifiers(ptx_parser *parser, const spelling *spelling,
                                       const trial *best)
{
    word_list known = words_of(parser, spelling->head);
    const char *name = spelling->name->text;

    for (unsigned i = 0; i < spelling->count; i++)
        if (!has_word(&known, spelling->words[i]))
            refuse_word(parser, spelling, i, &known);
    if (best->unused) {
        unsigned word = __builtin_ctz(best->unused);

        PTX_FAIL(parser, place_of(spelling, word), _("'.%s' does not go with the rest of '%s'"),
                 copy(parser, spelling->words[word]), name);
    }
    ptx_span choices = best->missing;
    ws_fail(parser->error, spelling->loc,
            memchr(choices.text, '|', choices.length) ? _("'%s' lacks one of") : _("'%s' lacks"),
            name);
    for (const char *comma = ""; choices.length; comma = ",")
        ws_error_append(parser->error, "%s .%s", comma, copy(parser, take_choice(&choices)));
    ptx_give_up(parser);
}

static spelling split(ptx_parser *parser, const ptx_name *name, ws_loc loc)
{
    ptx_span rest = { name->text, name->length };
    spelling result = { .name = name, .loc = loc, .head = ptx_span_take(&rest, '.') };

    for (; rest.length; result.count++) {
        ptx_span word = ptx_span_take(&rest, '.');

        if (result.count == PTX_MAX_MODIFIERS)
            PTX_FAIL(parser, loc, _("an instruction has more than %d modifiers"),
                     PTX_MAX_MODIFIERS);
        result.words[result.count] = word;
        if (ptx_type_named(word) != WS_NONE)
            result.classes[result.count] = TYPE_WORD;
        else if (ptx_span_is(word, "row") || ptx_span_is(word, "col"))
            result.classes[result.count] = LAYOUT_WORD;
    }
    return result;
}

static void choose_row(ptx_parser *parser, const spelling *spelling, trial *best)
{
    trial tried;

    best->row = NULL;
    for (size_t i = 0; i < ptx_row_count; i++) {
        const ptx_row *row = &ptx_rows[i];

        if (!row_is_named(row, spelling->head))
            continue;
        try_row(&tried, row, spelling);
        /* A row that is not built says too little to explain a mistake. */
        if (!best->row || !tried.faults ||
            (tried.faults < best->faults && row->opcodes[0] != WS_OP_UNSUPPORTED))
            *best = tried;
        if (!best->faults)
            return;
    }
    if (!best->row)
        refuse_opcode(parser, spelling);
    refuse_modifiers(parser, spelling, best);
}

static void build(ptx_opcode *opcode, const spelling *spelling, const trial *match)
{
    const ptx_row *row = match->row;
    int place = row->opcodes[1] ? find_choice(ptx_span_of(row->name), spelling->head, NULL) : 0;
    ptx_modified modified = { .form = { .opcode = row->opcodes[place], .lanes = 1 } };
    bool built = modified.form.opcode != WS_OP_UNSUPPORTED;

    for (unsigned i = 0; built && i < match->meaning_count; i++)
        built = ptx_apply_modifier(&modified, match->meanings[i]);
    if (!built) {
        opcode->form = (ws_form){ .opcode = WS_OP_UNSUPPORTED, .lanes = 1 };
        return;
    }
    opcode->form = modified.form;
    opcode->has_policy = modified.has_policy;
    ptx_read_signature(opcode, row->operands);
}

const ptx_opcode *ptx_decode_opcode(ptx_parser *parser, ptx_name *name, ws_loc loc)
{
    enum { MAX_VECTOR_BITS = 256 };

    if (name->opcode)
        return name->opcode;
    spelling spelling = split(parser, name, loc);
    ptx_opcode *opcode = WS_NEW(&parser->scratch, ptx_opcode, 1);
    trial match;

    choose_row(parser, &spelling, &match);
    build(opcode, &spelling, &match);
    if (opcode->form.lanes * ws_type_bits(opcode->form.types[0]) > MAX_VECTOR_BITS)
        PTX_FAIL(parser, loc, _("the vector of '%s' is wider than %d bits"), name->text,
                 MAX_VECTOR_BITS);
    name->opcode = opcode;
    return opcode;
}
