#include "cli/report_findings.h"

#include "cli/text_table.h"
#include "run/baseline.h"
#include "run/changes.h"
#include "run/findings/findings.h"
#include "run/untimed.h"

enum { MOST_SUBJECTS = 3, MOST_EXAMINED = 200, MOST_FINDINGS = 3, MOST_COUNTERS = 4, INDENT = 7 };

/* A kernel or a finding that takes less of the time is not worth the lines. */
#define LEAST_SHARE 0.1

typedef struct {
    FILE *stream;
    size_t width;
} page;

/* A kernel, or in a short run one launch. */
typedef struct {
    GPtrArray *launches;
    uint64_t cycles;
} subject;

static int costliest_first(const void *first, const void *second)
{
    const subject *a = first, *b = second;

    return (a->cycles < b->cycles) - (a->cycles > b->cycles);
}

static void clear_subject(void *own)
{
    g_ptr_array_unref(((subject *)own)->launches);
}

static int longest_first(const void *first, const void *second)
{
    uint64_t a = (*(ws_recorded_launch *const *)first)->stats.cycles;
    uint64_t b = (*(ws_recorded_launch *const *)second)->stats.cycles;

    return (a < b) - (a > b);
}

static char *kind_of(const ws_recording *recording, const ws_recorded_launch *launch)
{
    if (recording->launches.count <= MOST_SUBJECTS)
        return g_strdup_printf("%u", launch->number);
    return g_strdup(launch->name);
}

static GArray *subjects_of(const ws_recording *recording)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GArray *subjects = g_array_new(false, true, sizeof(subject));

    g_array_set_clear_func(subjects, clear_subject);
    for (uint32_t i = 0; i < recording->launches.count; i++) {
        ws_recorded_launch *launch = recording->launches.items[i];

        if (launch->untimed)
            continue;

        g_autofree char *kind = kind_of(recording, launch);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, kind));

        if (!place) {
            place = g_array_append_vals(subjects, &(subject){ g_ptr_array_new(), 0 }, 1)->len;
            g_hash_table_insert(places, g_steal_pointer(&kind), GUINT_TO_POINTER(place));
        }

        subject *own = &g_array_index(subjects, subject, place - 1);

        g_ptr_array_add(own->launches, launch);
        own->cycles += launch->stats.cycles;
    }
    g_array_sort(subjects, costliest_first);
    return subjects;
}

WS_PRINTF(3, 4) static void print_item(const page *out, const char *mark, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(out->stream, "%*s%s  ", ws_padding(mark, INDENT - 2), "", mark);
    ws_print_wrapped(text, INDENT, out->stream, out->width);
}

static char *earlier_cost(const ws_finding *finding, const ws_findings *before)
{
    const ws_finding *match = before ? ws_findings_match(before, finding) : NULL;

    if (!before)
        return g_strdup("");
    return match ? g_strdup_printf(_(" (was %s)"), ws_format_percent(match->cost).text)
                 : g_strdup(_(" (new)"));
}

static char *title_of(const ws_finding *finding, bool of_several)
{
    GString *title = g_string_new(finding->title);

    if (finding->place)
        g_string_append_printf(title, _(" at %s"), finding->place);
    if (of_several)
        g_string_append_printf(title, _(", most in launch %u"), finding->launch + 1);
    return g_string_free(title, false);
}

/* Only the first has its advice. `before` is null without a baseline. */
static void print_list(const page *out, const ws_findings *findings, const ws_findings *before,
                       bool of_several)
{
    for (uint32_t i = 0; i < ws_min(findings->count, MOST_FINDINGS); i++) {
        const ws_finding *finding = &findings->items[i];
        g_autofree char *was = earlier_cost(finding, before);
        g_autofree char *title = title_of(finding, of_several);

        if (i && finding->cost < LEAST_SHARE)
            break;
        /* TRANSLATORS: a finding's title, what it cost before, and then sentences about it. */
        print_item(out, ws_format_percent(finding->cost).text, _("%s%s. %s%s%s"), title, was,
                   finding->evidence, i ? "" : " ", i ? "" : finding->advice);
    }
    for (uint32_t i = 0; before && i < before->count; i++) {
        const ws_finding *old = &before->items[i];

        if (old->cost >= LEAST_SHARE && !ws_findings_match(findings, old))
            print_item(out, _("gone"), _("%s (was %s)."), old->title,
                       ws_format_percent(old->cost).text);
    }
}

/* Some launches of one run. */
typedef struct {
    const ws_recording *recording;
    const ws_recorded_launch *items[MOST_EXAMINED];
    uint32_t count;
    ws_stats sum;
} launch_set;

static void add_to_set(launch_set *set, const ws_recorded_launch *launch)
{
    if (!launch || launch->untimed)
        return;
    set->items[set->count++] = launch;
    ws_stats_add(&set->sum, &launch->stats);
}

static void print_changes(const page *out, const launch_set *now, const launch_set *before)
{
    const ws_gpu *gpu = &now->recording->gpu, *old_gpu = &before->recording->gpu;
    ws_counter_change changes[WS_STAT_COUNT];
    size_t count = ws_changed_counters(&now->sum, &before->sum, changes);
    g_autoptr(GString) counters = g_string_new(NULL);

    for (size_t i = 0; i < ws_min(count, MOST_COUNTERS); i++)
        g_string_append_printf(counters, "%s%s %s", i ? ", " : _(" Changed most: "),
                               changes[i].stat->key,
                               ws_format_change(changes[i].now, changes[i].before).text);
    print_item(
        out, "", _("Time %s, against %s in the baseline (%s).%s%s"),
        ws_format_time(gpu, now->sum.cycles).text, ws_format_time(old_gpu, before->sum.cycles).text,
        ws_format_change(now->sum.cycles / gpu->clock_mhz, before->sum.cycles / old_gpu->clock_mhz)
            .text,
        counters->str, count ? "." : "");
}

static void print_heading(const page *out, const launch_set *set, uint32_t launches)
{
    g_autofree char *name = ws_cut_short(set->items[0]->short_name, out->width * 2 / 5);

    if (set->count < launches)
        fprintf(out->stream, _("What limits %s (the longest %u of %u launches):\n"), name,
                set->count, launches);
    else if (launches > 1)
        fprintf(out->stream, _("What limits %s (%u launches):\n"), name, launches);
    else if (set->recording->launches.count > 1)
        fprintf(out->stream, _("What limits %s (launch %u):\n"), name, set->items[0]->number + 1);
    else
        fprintf(out->stream, _("What limits %s:\n"), name);
}

static void print_subject(const page *out, const ws_recording *recording,
                          const ws_recording *baseline, GPtrArray *launches)
{
    launch_set now = { .recording = recording }, old = { .recording = baseline };

    g_ptr_array_sort(launches, longest_first);
    for (guint i = 0; i < ws_min(launches->len, MOST_EXAMINED); i++) {
        add_to_set(&now, launches->pdata[i]);
        if (baseline)
            add_to_set(&old, ws_baseline_launch(baseline, recording, launches->pdata[i]));
    }

    g_auto(ws_findings) findings = ws_kernel_findings(recording, now.items, now.count);
    g_auto(ws_findings) before = ws_kernel_findings(baseline, old.items, old.count);

    if (!findings.count)
        return;
    print_heading(out, &now, launches->len);
    print_list(out, &findings, old.count ? &before : NULL, now.count > 1);
    if (old.count)
        print_changes(out, &now, &old);
    if (baseline && old.count < now.count)
        print_item(out, "",
                   PLURAL_("The baseline lacks %u such launch.",
                           "The baseline lacks %u such launches.", now.count - old.count),
                   now.count - old.count);
}

static double launch_microseconds(const ws_recording *recording)
{
    double cycles = 0;

    for (uint32_t i = 0; i < recording->launches.count; i++)
        cycles += recording->launches.items[i]->stats.cycles;
    return cycles / recording->gpu.clock_mhz;
}

static void print_run(const page *out, const ws_recording *recording, const ws_recording *baseline)
{
    g_auto(ws_findings) findings = ws_run_findings(recording);
    g_auto(ws_findings) before = baseline ? ws_run_findings(baseline) : (ws_findings){ 0 };

    if (findings.count || baseline)
        fputs(_("The whole run:\n"), out->stream);
    print_list(out, &findings, baseline ? &before : NULL, false);
    if (!baseline)
        return;

    g_autoptr(GPtrArray) settings = ws_changed_settings(recording, baseline);
    double now = launch_microseconds(recording), earlier = launch_microseconds(baseline);

    print_item(out, "", _("Launches take %s, against %s in the baseline (%s)."),
               ws_format_time_of(&recording->gpu, now * recording->gpu.clock_mhz,
                                 ws_count_timings(recording))
                   .text,
               ws_format_time_of(&baseline->gpu, earlier * baseline->gpu.clock_mhz,
                                 ws_count_timings(baseline))
                   .text,
               ws_format_change(now, earlier).text);
    for (guint i = 0; i < settings->len; i++)
        print_item(out, "", "%s", (const char *)settings->pdata[i]);
}

void ws_print_findings(const ws_recording *recording, const ws_recording *baseline, FILE *stream,
                       size_t width)
{
    const page out = { stream, width };

    if (recording->functional) {
        if (baseline)
            fputs(_("\nFunctional mode has no timing to compare with the baseline.\n"), stream);
        return;
    }
    fputc('\n', stream);
    if (baseline && baseline->functional) {
        fputs(_("The baseline ran in functional mode, and has no timing to compare.\n"), stream);
        baseline = NULL;
    }

    g_autoptr(GArray) subjects = subjects_of(recording);
    double all = 0;

    for (guint i = 0; i < subjects->len; i++)
        all += g_array_index(subjects, subject, i).cycles;
    for (guint i = 0; i < ws_min(subjects->len, MOST_SUBJECTS); i++) {
        const subject *own = &g_array_index(subjects, subject, i);

        if (!i || own->cycles >= LEAST_SHARE * all)
            print_subject(&out, recording, baseline, own->launches);
    }
    print_run(&out, recording, baseline);
}
