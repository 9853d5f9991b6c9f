#include "cli/study_report.h"

#include <math.h>

#include "cli/text_table.h"
#include "run/number.h"
#include "study/charts.h"
#include "study/files.h"

enum { TAIL_BYTES = 600, TAIL_LINES = 3, MOST_ROWS = 24, MOST_COLUMNS = 7, MOST_FAILURES = 10 };

void ws_report_remark(G_GNUC_UNUSED void *context, const char *text)
{
    fprintf(stderr, "warpscope: %s\n", text);
}

/* From the working folder, if it lies within that. */
static char *shorten(const char *path)
{
    g_autofree char *folder = g_get_current_dir(), *start = g_strconcat(folder, "/", NULL);

    return g_strdup(g_str_has_prefix(path, start) ? path + strlen(start) : path);
}

static FILE *open_output(const ws_study *study, const ws_job *job, const char *name)
{
    g_autofree char *path = ws_job_path(study, job, name);

    return fopen(path, "rbe");
}

static void pass_on(const ws_study *study, const ws_job *job, const char *name, FILE *stream)
{
    FILE *file = open_output(study, job, name);
    char chunk[BUFSIZ];

    for (size_t size; file && (size = fread(chunk, 1, sizeof chunk, file));)
        fwrite(chunk, 1, size, stream);
    if (file)
        fclose(file);
    fflush(stream);
}

static void pass_on_points(ws_study_report *report, bool waits)
{
    const ws_study *study = report->study;

    for (; report->passed < study->points.count; report->passed++) {
        const ws_job *job = study->points.items[report->passed].job;

        if (!job->is_over && waits)
            return;
        if (!job->result)
            continue;

        g_autofree char *name = ws_study_name_point(study, report->passed, 1, " ");
        fprintf(stderr, _("%swarpscope: run %u of %u: %s\n"), report->passed ? "\n" : "",
                report->passed + 1, study->points.count, name);
        pass_on(study, job, WS_POINT_STDOUT, stdout);
        pass_on(study, job, WS_POINT_STDERR, stderr);
    }
}

void ws_report_start(ws_study_report *report)
{
    const ws_study *study = report->study;
    g_autofree char *results = shorten(study->results);

    report->progress = ws_progress_start();
    report->start = g_get_monotonic_time();
    for (guint i = 0; i < study->jobs->len; i++)
        report->kept += ((ws_job *)study->jobs->pdata[i])->is_over;
    report->over = report->kept;
    if (!report->request->quiet && (report->kept || !study->is_sweep))
        fprintf(stderr, _("warpscope: points to run: %u; kept in %s: %u\n"),
                study->jobs->len - report->kept, results, report->kept);
    if (study->is_sweep)
        pass_on_points(report, true);
}

static void print_tail(const ws_study *study, const ws_job *job)
{
    FILE *file = open_output(study, job, WS_POINT_STDERR);
    char tail[TAIL_BYTES + 1] = "";

    if (!file)
        return;
    if (fseek(file, -TAIL_BYTES, SEEK_END) != 0)
        rewind(file);
    tail[fread(tail, 1, TAIL_BYTES, file)] = '\0';
    fclose(file);

    g_auto(GStrv) lines = g_strsplit(g_strchomp(tail), "\n", -1);
    guint count = g_strv_length(lines);
    for (guint i = count - MIN(count, TAIL_LINES); i < count; i++) {
        g_autofree char *visible = ws_make_visible(lines[i]);

        fprintf(stderr, "    %s\n", visible);
    }
}

static char *describe_end(const ws_job *job)
{
    double time = ws_result_total(job->result, "time_us");

    if (!job->result)
        return g_strdup(_("ended with no result"));
    if (job->result->exit_status)
        return g_strdup_printf(_("failed with status %d"), job->result->exit_status);
    return isnan(time) ? g_strdup(_("done")) : g_strdup_printf("%s µs", ws_format_real(time).text);
}

void ws_report_ended(void *context, const ws_job *job)
{
    ws_study_report *report = context;
    const ws_study *study = report->study;
    g_autofree char *name = ws_study_name_point(study, job->point, study->is_sweep, " ");
    g_autofree char *end = describe_end(job);
    bool has_failed = !job->result || job->result->exit_status;

    report->over++;
    if (study->is_sweep ? !job->result : has_failed || !report->request->quiet)
        fprintf(stderr, "[%u/%u] %s: %s\n", report->over, study->jobs->len, name, end);
    if (study->is_sweep)
        pass_on_points(report, true);
    else if (job->result && has_failed)
        print_tail(study, job);
}

void ws_report_progress(void *context, unsigned running)
{
    ws_study_report *report = context;
    guint all = report->study->jobs->len;
    unsigned seconds = (unsigned)((g_get_monotonic_time() - report->start) / G_USEC_PER_SEC);
    g_autofree char *text =
        g_strdup_printf(_("%u of %u points, %u running; %u:%02u:%02u so far"), report->over, all,
                        running, seconds / 3600, seconds / 60 % 60, seconds % 60);

    if (ws_progress_is_due(&report->progress))
        ws_progress_show(&report->progress, (double)report->over / all, text);
}

void ws_report_stop(ws_study_report *report)
{
    ws_progress_hide(&report->progress);
    if (report->start && report->study->is_sweep)
        pass_on_points(report, false);
}

/* A row for each setting. Of many programs only the mean has a column. */
static void print_speed_ups(const ws_study *study)
{
    g_autoptr(ws_chart) chart = ws_study_chart(study, "bars", NULL, &(ws_error){ 0 });
    bool has_any = false;

    if (!chart || chart->series->len > MOST_ROWS)
        return;

    guint places = chart->places->len, first = places > MOST_COLUMNS ? places - 1 : 0;
    g_autofree char *alignment = g_strnfill(1 + places - first, 'r');
    g_auto(ws_text_table) table = ws_text_table_new(alignment);

    *alignment = 'l';
    ws_add_cell(&table, "%s", "");
    for (guint place = first; place < places; place++)
        ws_add_cell(&table, "%s", (char *)chart->places->pdata[place]);
    for (guint series = 0; series < chart->series->len; series++) {
        ws_add_cell(&table, "%s", (char *)chart->series->pdata[series]);
        for (guint place = first; place < places; place++) {
            double value = ws_chart_at(chart, series, place)->value;

            has_any |= !isnan(value);
            ws_add_cell(&table, "%s", isnan(value) ? "-" : ws_format_fixed(value, 2).text);
        }
    }
    if (!has_any)
        return;
    fprintf(stderr, _("\nSpeed-up over %s:\n"), chart->baseline);
    ws_text_table_print(&table, stderr, SIZE_MAX);
    fputc('\n', stderr);
}

static void print_failures(const ws_study *study, bool has_files)
{
    unsigned failures = 0;

    for (guint i = 0; i < study->jobs->len; i++) {
        const ws_job *job = study->jobs->pdata[i];

        if (!job->result || !job->result->exit_status || ++failures > MOST_FAILURES || !has_files)
            continue;

        g_autofree char *name = ws_study_name_point(study, job->point, 0, " ");
        g_autofree char *log = ws_job_path(study, job, WS_POINT_STDERR), *path = shorten(log);
        fprintf(stderr, _("warpscope: %s failed with status %d; see %s\n"), name,
                job->result->exit_status, path);
    }
    if (failures && has_files)
        fprintf(stderr, _("warpscope: points that failed: %u; --retry runs them again\n"),
                failures);
}

void ws_report_outcome(const ws_study_report *report, bool has_table, bool can_go_on)
{
    const ws_study *study = report->study;
    g_autofree char *results = shorten(study->results);

    if (!report->start)
        return;
    if (!study->is_sweep && !report->request->quiet && !report->request->repeat)
        print_speed_ups(study);
    if (!study->is_sweep)
        print_failures(study, access(study->results, F_OK) == 0);
    if (has_table && !report->request->quiet)
        fprintf(stderr, _("warpscope: the table is %s/%s\n"), results, WS_STUDY_TABLE);
    if (can_go_on)
        fprintf(stderr,
                _("warpscope: the same command runs the points that are unfinished; the others are "
                  "kept in %s\n"),
                results);
}
