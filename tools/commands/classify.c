#include "learner/judge.h"
#include "learner/parallel.h"
#include "tools/commands.h"
#include "tools/input.h"
#include "tools/output.h"
#include "tools/report/explanation.h"
#include "tools/report/figures.h"

/* This many messages are judged at a time, on all cores, and then printed in order. */
#define BATCH 512

typedef struct {
    WfVerdict *verdict;
    GError *error;
} Result;

typedef struct {
    WfMailbox *mailbox;
    GPtrArray *judges; /* one for each worker */
    char **paths;
    Result results[BATCH];
} Batch;

static void judge_one(guint item, guint worker, void *data)
{
    Batch *batch = data;
    Result *result = &batch->results[item];
    g_autoptr(GBytes) message = wf_input_bytes(batch->paths[item], &result->error);
    if (!message)
        return;
    result->verdict = wf_judge_message(g_ptr_array_index(batch->judges, worker), batch->mailbox,
                                       message, &result->error);
    if (!result->verdict)
        wf_input_blame(batch->paths[item], &result->error);
}

static void print_json(const char *path, const WfVerdict *verdict)
{
    json_t *object = json_pack("{so}", "file", wf_json_text(path));
    json_object_update_new(object, wf_report_verdict(verdict));
    wf_print_json(object);
}

static void print_text(const char *path, const WfVerdict *verdict)
{
    g_autofree char *prefix = g_str_equal(path, "-") ? g_strdup("") : g_strconcat(path, ": ", NULL);
    if (verdict->folder)
        wf_say("%s%s (%d%% sure)", prefix, verdict->folder, wf_percent(verdict->confidence));
    else
        wf_say("%sINBOX", prefix);
    wf_say("  %s", verdict->reason);
}

static void print_result(WfCall *call, const char *path, Result *result)
{
    g_autoptr(WfVerdict) verdict = g_steal_pointer(&result->verdict);
    g_autoptr(GError) error = g_steal_pointer(&result->error);
    if (verdict)
        (call->json ? print_json : print_text)(path, verdict);
    else
        wf_input_complain(call, path, error);
}

static gboolean run(WfCall *call, GError **error)
{
    /* Workers would cost it a fifth of its speed, and a crash here loses nothing and blocks
     * nothing. */
    call->parses_in_place = TRUE;
    if (!wf_call_prepare(call, WF_NEEDS_READ, error))
        return FALSE;
    g_autoptr(GPtrArray) judges = g_ptr_array_new_with_free_func((GDestroyNotify)wf_judge_free);
    while (judges->len < wf_parallel_workers())
        g_ptr_array_add(judges, wf_judge_new());

    Batch batch = {.mailbox = call->mailbox, .judges = judges, .paths = wf_input_paths(call->args)};
    for (guint left = g_strv_length(batch.paths); left > 0;) {
        guint count = MIN(left, BATCH);
        wf_parallel_for(count, judge_one, &batch);
        for (guint i = 0; i < count; i++)
            print_result(call, batch.paths[i], &batch.results[i]);
        batch.paths += count;
        left -= count;
    }
    return TRUE;
}

const WfCommand wf_command_classify = {
    .name = "classify",
    .arguments = "[FILE...]",
    .summary = "Say where messages belong, and why",
    .details = "With no FILE it reads standard input. It learns nothing and moves nothing.",
    .example = "whyfolder classify ~/Maildir/new/*",
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .run = run,
};
