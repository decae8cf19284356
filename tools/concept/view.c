#include "learner/contact-sheet.h"
#include "tools/concept/commands.h"
#include "tools/paste.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static char *method_name, *sheet_path, *like;
static gboolean neighbours;
static int first = 1;

#define SHEET_OPTION                                                     \
    {                                                                    \
        "sheet", 0, 0, G_OPTION_ARG_FILENAME, &sheet_path,               \
            "Write the contact sheet here; - is standard output", "FILE" \
    }

static gboolean is_piped(void)
{
    return g_strcmp0(sheet_path, "-") == 0;
}

/* With --json, a contact sheet is written only if --sheet asks for one. */
static gboolean wants_sheet(const WfCall *call)
{
    return sheet_path || !call->json;
}

static char *path_of_sheet(const WfConceptView *view)
{
    if (sheet_path)
        return g_strdup(sheet_path);
    return g_strdelimit(g_strdup_printf("whyfolder-%s.png", view->name), "/ ", '-');
}

/* The pictures are as private as the mail, so only the owner may read the file. Our default name is
 * easy to guess, and somebody could have put a symbolic link there, so in that case we remove what
 * is there and insist on creating a new file. */
static gboolean write_sheet(const char *path, GBytes *png, GError **error)
{
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (sheet_path ? O_TRUNC : O_EXCL);
    if (!sheet_path)
        unlink(path);
    int descriptor = is_piped() ? dup(STDOUT_FILENO) : open(path, flags, 0600);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    gboolean written =
        file && fwrite(g_bytes_get_data(png, NULL), g_bytes_get_size(png), 1, file) == 1;
    if (file && fclose(file) == 0 && written)
        return TRUE;
    return wf_fail_errno(error, errno, "cannot write the contact sheet %s (--sheet names another)",
                         path);
}

static gboolean deliver_sheet(WfCall *call, const WfConceptView *view, GBytes *drawn,
                              GError **error)
{
    g_autoptr(GBytes) png = drawn;
    g_autofree char *path = path_of_sheet(view);
    return png && write_sheet(path, png, error) && wf_call_prepare(call, WF_NEEDS_CHANGE, error) &&
           wf_sheet_adopt(call->mailbox, view, first, error);
}

static json_t *shown_json(const WfViewPicture *shown, guint number)
{
    gboolean on_sheet = sheet_path && number >= (guint)first && number - first < WF_SHEET_RANKED;
    json_t *object = wf_report_view_picture(shown);
    json_object_set_new(object, "number", on_sheet ? json_integer(number) : json_null());
    return object;
}

/* A ranking by --like gives the figure that it is sorted by, in place of the score. */
static void print_picture(const WfViewPicture *shown, guint number)
{
    g_autofree char *origin = wf_pool_picture_origin(shown->picture);
    const char *taught = wf_side_name(shown->taught);
    wf_say("%5u  %3.0f  %s%s%s", number, 100 * (like ? shown->likeness : shown->score), origin,
           taught ? ", taught " : "", taught ? taught : "");
}

static void print_closing(const WfCall *call, const WfConceptView *view)
{
    g_autofree char *path = path_of_sheet(view);
    g_autofree char *teach =
        wf_paste_command(call, "concept teach", (const char *[]){view->name, NULL});
    printf("\n");
    wf_say("Look at %s, and teach by its numbers:", path);
    wf_say("  %s --yes NUMBERS --no NUMBERS", teach);
}

static void print_side(const WfConceptView *view, WfSide side)
{
    wf_say("%s \"%s\" (number, score out of 100, origin):",
           side == WF_SIDE_YES ? "Matching" : "Not matching", view->name);
    guint count = 0;
    for (guint i = 0; i < view->pictures->len; i++) {
        const WfViewPicture *shown = &g_array_index(view->pictures, WfViewPicture, i);
        if (shown->side == side) {
            print_picture(shown, i + 1);
            count++;
        }
    }
    if (count == 0)
        wf_say("  none%s", view->yes ? "" : ": it has no --yes example yet");
}

static gboolean overview(WfCall *call, GError **error)
{
    WfViewMethod method = WF_VIEW_GLOBAL;
    if (method_name && !wf_view_method_from_name(method_name, &method, error))
        return FALSE;
    if (neighbours && method == WF_VIEW_CERTAIN)
        return wf_fail(error, WF_ERROR_USAGE, "--neighbors goes with global and projected only");
    g_autoptr(WfSheetDrawer) drawer = wants_sheet(call) ? wf_sheet_drawer_new() : NULL;
    g_autoptr(WfConceptView) view =
        wf_concept_overview(call->mailbox, call->args[0], method, neighbours, error);
    if (!view || (wants_sheet(call) &&
                  !deliver_sheet(call, view,
                                 wf_sheet_of_overview(drawer, call->mailbox, view, error), error)))
        return FALSE;
    if (is_piped())
        return TRUE;
    for (guint i = 0; call->json && i < view->pictures->len; i++) {
        const WfViewPicture *shown = &g_array_index(view->pictures, WfViewPicture, i);
        json_t *object = shown_json(shown, i + 1);
        json_object_update_new(object, json_pack("{ss si si sb}", "side", wf_side_name(shown->side),
                                                 "row", (int)shown->row, "column",
                                                 (int)shown->column, "neighbor", shown->neighbour));
        wf_print_json(object);
    }
    if (!call->json) {
        print_side(view, WF_SIDE_YES);
        print_side(view, WF_SIDE_NO);
        if (view->exists && !wf_print_concept(call, view->name, 0, error))
            return FALSE;
        print_closing(call, view);
    }
    return TRUE;
}

static const GOptionEntry overview_options[] = {
    {"method", 0, 0, G_OPTION_ARG_FILENAME, &method_name,
     "global (the default), projected or certain", "NAME"},
    {"neighbors", 0, 0, G_OPTION_ARG_NONE, &neighbours,
     "Show fewer pictures, each with others like it", NULL},
    SHEET_OPTION,
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_concept_overview = {
    .name = "concept overview",
    .arguments = "NAME",
    .summary = "Show both sides of a concept, to pick more examples",
    .details = "It writes a numbered contact sheet, whyfolder-NAME.png, with up to 42 pictures\n"
               "a side. The left side would match in mail, and the right would not. Teach it the\n"
               "ones that are on the wrong side. The methods:\n"
               "  global     pictures that between them stand for the whole side\n"
               "  projected  a row for each of the main ways in which the side varies\n"
               "  certain    those that it is surest of\n"
               "For a new NAME it shows the pool, to find the first examples in.",
    .example = "whyfolder concept overview receipt && xdg-open whyfolder-receipt.png",
    .options = overview_options,
    .least = 1,
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = overview,
};

static gboolean check_has_yes(const WfCall *call, GError **error)
{
    g_autoptr(WfConceptStatus) status = wf_concept_status(call->mailbox, call->args[0], 0, error);
    return status &&
           (status->yes || wf_fail(error, WF_ERROR_USAGE,
                                   "\"%s\" has no --yes example yet to rank by", status->name));
}

static gboolean rank(WfCall *call, GError **error)
{
    g_autoptr(WfSheetDrawer) drawer = wants_sheet(call) ? wf_sheet_drawer_new() : NULL;
    g_autoptr(WfConceptView) view = like || check_has_yes(call, error)
                                        ? wf_concept_rank(call->mailbox, call->args[0], like, error)
                                        : NULL;
    if (!view ||
        (wants_sheet(call) &&
         !deliver_sheet(call, view, wf_sheet_of_ranking(drawer, call->mailbox, view, first, error),
                        error)))
        return FALSE;
    if (is_piped())
        return TRUE;
    if (!call->json)
        wf_say("The pool, most like \"%s\" first (number, %s out of 100, origin):",
               like ? like : view->name, like ? "likeness" : "score");
    for (guint i = 0; i < view->pictures->len; i++) {
        const WfViewPicture *shown = &g_array_index(view->pictures, WfViewPicture, i);
        if (call->json)
            wf_print_json(shown_json(shown, i + 1));
        else
            print_picture(shown, i + 1);
    }
    if (!call->json)
        print_closing(call, view);
    return TRUE;
}

static const GOptionEntry rank_options[] = {
    {"like", 0, 0, G_OPTION_ARG_FILENAME, &like, "Put first those most like this one", "PICTURE"},
    {"from", 0, 0, G_OPTION_ARG_INT, &first, "Start the contact sheet at this place", "NUMBER"},
    SHEET_OPTION,
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_concept_rank = {
    .name = "concept rank",
    .arguments = "NAME",
    .summary = "List the whole pool, the most like a concept first",
    .details = "It writes a numbered contact sheet of 84 pictures, whyfolder-NAME.png.",
    .example = "whyfolder concept rank receipt --from 85",
    .options = rank_options,
    .least = 1,
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = rank,
};
