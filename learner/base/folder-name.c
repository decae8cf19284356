#include "learner/folder-name.h"

#include "learner/base/special-names.h"
#include "learner/error.h"

#include <string.h>

/* A typed name may be longer than the clean one, since it can have decomposed accents and blanks at
 * its ends. */
#define TYPED_MAX (4 * WF_FOLDER_NAME_MAX)

static gboolean has_control_character(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        GUnicodeType type = g_unichar_type(g_utf8_get_char(at));
        if (type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
            type == G_UNICODE_PARAGRAPH_SEPARATOR)
            return TRUE;
    }
    return FALSE;
}

static char *join_levels(const char *name, GError **error)
{
    g_auto(GStrv) levels = g_strsplit(name, "/", -1);
    for (GStrv level = levels; *level; level++) {
        g_strstrip(*level);
        if (!**level || g_str_equal(*level, ".") || g_str_equal(*level, "..")) {
            wf_fail(error, WF_ERROR_USAGE,
                    "\"%s\" is no folder name: write one like Projects/Apollo, with no level that "
                    "is empty, \".\" or \"..\"",
                    name);
            return NULL;
        }
    }
    if (g_ascii_strcasecmp(levels[0], WF_INBOX) == 0)
        g_strlcpy(levels[0], WF_INBOX, sizeof WF_INBOX);
    return g_strjoinv("/", levels);
}

static char *too_long(GError **error)
{
    wf_fail(error, WF_ERROR_USAGE, "a folder's name can be at most %d bytes long",
            WF_FOLDER_NAME_MAX);
    return NULL;
}

char *wf_folder_name_clean(const char *typed, GError **error)
{
    if (strlen(typed) > TYPED_MAX)
        return too_long(error);
    g_autofree char *name =
        g_utf8_validate(typed, -1, NULL) ? g_utf8_normalize(typed, -1, G_NORMALIZE_NFC) : NULL;
    if (!name || has_control_character(g_strstrip(name))) {
        g_autofree char *shown = g_strescape(typed, NULL);
        wf_fail(error, WF_ERROR_USAGE, "\"%s\" is no folder name: it %s", shown,
                name ? "holds a control character" : "is not UTF-8");
        return NULL;
    }
    if (!*name) {
        wf_fail(error, WF_ERROR_USAGE, "the folder's name is empty");
        return NULL;
    }
    g_autofree char *clean = join_levels(name, error);
    if (clean && strlen(clean) > WF_FOLDER_NAME_MAX)
        return too_long(error);
    return g_steal_pointer(&clean);
}

/* English, German, French, Spanish, Italian, Portuguese, Dutch, Scandinavian, Polish, Russian. */
#define MONTH                                                                                                                                                        \
    "(january|february|march|april|may|june|july|august|september|october|november|december"                                                                         \
    "|jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec"                                                                                                              \
    "|januar|jänner|februar|märz|maerz|mai|juni|juli|oktober|dezember"                                                                                             \
    "|janvier|février|avril|juin|juillet|août|septembre|octobre|novembre|décembre"                                                                                \
    "|enero|febrero|marzo|abril|junio|agosto|septiembre|octubre|noviembre|diciembre"                                                                                 \
    "|gennaio|febbraio|aprile|maggio|giugno|luglio|settembre|ottobre|dicembre"                                                                                       \
    "|janeiro|fevereiro|março|maio|junho|julho|setembro|outubro|novembro|dezembro"                                                                                  \
    "|januari|februari|maart|mei|augustus|marts|maj|augusti|desember"                                                                                                \
    "|styczeń|luty|marzec|kwiecień|czerwiec|lipiec|sierpień|wrzesień|październik|listopad"                                                                      \
    "|grudzień|январь|февраль|март|апрель|май|июнь|июль|август|сентябрь|октябрь|ноябрь|декабрь" \
    "|\\d\\d? ?[月월])"
/* Without a year beside it, each of these is more likely a planet, a person or an ordinary word
 * than a month. */
#define DOUBTFUL_MONTH \
    "(mars|julio|mayo|mär|mrz|mrt|okt|dez|janv|févr|déc|ene|abr|ago|dic|[qh][1-4])"
#define YEAR "((19[7-9]\\d|20\\d\\d)[年년]?)"
#define NUMBER "(" YEAR "|'?\\d\\d?)"
#define ANY_MONTH "(" MONTH "|" DOUBTFUL_MONTH ")"
#define GAP "([ .,]*| de | of )"

#define TWO_DIGITS "([ .]*[0-3]\\d|[ .]+\\d\\d?)"

static const char date_pattern[] =
    "^(" MONTH                                             /* March */
    "|(fy ?)?" YEAR TWO_DIGITS "{0,2}"                     /* 2019, 2019-03, 20190301 */
    "|" YEAR " " YEAR                                      /* 2019-2020 */
    "|(\\d\\d?[ .]){1,2}" YEAR                             /* 03.2019 */
    "|(\\d\\d?" GAP ")?" ANY_MONTH "(" GAP NUMBER "){1,2}" /* Mar '19, Q1 2019 */
    "|(" NUMBER GAP "){1,2}" ANY_MONTH ")$";               /* 2019 March, 03 March */

static gpointer compile_date_pattern(G_GNUC_UNUSED gpointer unused)
{
    return g_regex_new(date_pattern, 0, 0, NULL);
}

static gboolean is_date(const char *level)
{
    static GOnce compiled = G_ONCE_INIT;
    return g_regex_match(g_once(&compiled, compile_date_pattern, NULL), level, 0, NULL);
}

/* So that "Sent Items", "sent_items" and "SENT-ITEMS" are one name. */
static char *comparable(const char *name)
{
    if (g_str_is_ascii(name))
        return g_strdelimit(g_ascii_strdown(name, -1), "_-", ' ');
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_strdelimit(g_utf8_normalize(folded, -1, G_NORMALIZE_NFC), "_-", ' ');
}

/* Programs that keep all folders in one directory put one of these between the levels. */
#define ANY_SEPARATOR "/.\\^|"

/* Mail programs and migration tools number a folder whose name is taken, as in "Trash1" and
 * "Deleted Items (2)". */
static gboolean is_copy_number(const char *text)
{
    gboolean bracketed = *text == '(';
    gsize digits = strspn(text + bracketed, "0123456789");
    return digits > 0 && digits <= 2 &&
           g_str_equal(text + bracketed + digits, bracketed ? ")" : "");
}

/* Whether `path` is the folder `name` or lies below it. "Sent 2019" counts as Sent. */
static gboolean starts_with_level(const char *path, const char *name, const char *separators,
                                  gboolean numbered_too)
{
    if (!g_str_has_prefix(path, name))
        return FALSE;
    const char *rest = path + strlen(name);
    if (!*rest || strchr(separators, *rest))
        return TRUE;
    rest += strspn(rest, " .");
    g_autofree char *rest_of_level = g_strndup(rest, strcspn(rest, "/"));
    return is_date(rest_of_level) || (numbered_too && is_copy_number(rest_of_level));
}

static gboolean is_within(const char *path, GStrv names)
{
    for (GStrv name = names; *name; name++) {
        g_autofree char *listed = comparable(*name);
        if (starts_with_level(path, listed, "/", FALSE))
            return TRUE;
    }
    return FALSE;
}

static const struct {
    const char *word, *names, *special_use;
} roles[WF_ROLES] = {
    [WF_ROLE_ORDINARY] = {"ordinary", "", ""},
    [WF_ROLE_INBOX] = {"inbox", WF_INBOX_NAMES, ""},
    [WF_ROLE_ARCHIVE] = {"archive", WF_ARCHIVE_NAMES, "\\archive"},
    [WF_ROLE_SENT] = {"sent", WF_SENT_NAMES, "\\sent"},
    [WF_ROLE_DRAFTS] = {"drafts", WF_DRAFTS_NAMES, "\\drafts"},
    [WF_ROLE_TRASH] = {"trash", WF_TRASH_NAMES, "\\trash"},
    [WF_ROLE_JUNK] = {"junk", WF_JUNK_NAMES, "\\junk \\spam"},
    [WF_ROLE_ALL] = {"all", WF_ALL_MAIL_NAMES, "\\all \\allmail"},
    [WF_ROLE_VIRTUAL] = {"virtual", "", "\\flagged \\starred \\important"},
};

static gpointer split_role_names(G_GNUC_UNUSED gpointer unused)
{
    static GStrv lists[WF_ROLES];
    for (WfFolderRole role = 0; role < WF_ROLES; role++) {
        g_autofree char *names = comparable(roles[role].names);
        lists[role] = g_strsplit(names, ", ", -1);
    }
    return lists;
}

static const char *const *names_of(WfFolderRole role)
{
    static GOnce split = G_ONCE_INIT;
    return (const char *const *)((GStrv *)g_once(&split, split_role_names, NULL))[role];
}

static gboolean starts_with_role(const char *path, WfFolderRole role, const char *separators)
{
    gboolean numbered_too = role == WF_ROLE_TRASH || role == WF_ROLE_JUNK || role == WF_ROLE_SENT;
    for (const char *const *name = names_of(role); *name; name++)
        if (starts_with_level(path, *name, separators, numbered_too))
            return TRUE;
    return FALSE;
}

/* Courier and Cyrus keep all folders below the inbox, and Gmail keeps its own below a level. */
static const char *below_top(const char *path)
{
    static const char *const tops[] = {"inbox", "[gmail]", "[google mail]"};
    for (gsize i = 0; i < G_N_ELEMENTS(tops); i++) {
        gsize length = strlen(tops[i]);
        if (g_str_has_prefix(path, tops[i]) && path[length] && strchr(ANY_SEPARATOR, path[length]))
            return path + length + 1;
    }
    return path;
}

static WfFolderRole role_of_path(const char *path)
{
    /* Mail that is filed into one of these is as good as lost, so they count at any level. */
    static const WfFolderRole anywhere[] = {WF_ROLE_TRASH, WF_ROLE_JUNK, WF_ROLE_SENT};
    /* Further down, as in Projects/Drafts, these are the user's own words. */
    static const WfFolderRole at_top[] = {WF_ROLE_DRAFTS, WF_ROLE_ARCHIVE, WF_ROLE_ALL};

    const char *last = path;
    for (const char *level = path; *level; level += strspn(level, ANY_SEPARATOR)) {
        for (gsize i = 0; i < G_N_ELEMENTS(anywhere); i++)
            if (starts_with_role(level, anywhere[i], ANY_SEPARATOR))
                return anywhere[i];
        last = level;
        level += strcspn(level, ANY_SEPARATOR);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(at_top); i++)
        if (starts_with_role(below_top(path), at_top[i], "/"))
            return at_top[i];
    /* Gmail names its own folders in the language of the account. */
    if (strstr(path, "[gmail]") || strstr(path, "[google mail]"))
        return WF_ROLE_VIRTUAL;
    return g_strv_contains(names_of(WF_ROLE_INBOX), last) ? WF_ROLE_INBOX : WF_ROLE_ORDINARY;
}

WfFolderRole wf_folder_role(const char *name)
{
    g_autofree char *path = comparable(name);
    return role_of_path(path);
}

gsize wf_folder_doubtful_level(const char *name)
{
    if (wf_folder_role(name) != WF_ROLE_SENT)
        return 0;
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        gsize length = strcspn(slash + 1, "/");
        g_autofree char *level = g_strndup(slash + 1, length);
        if (wf_folder_role(level) != WF_ROLE_SENT)
            continue;
        g_autofree char *parent = g_strndup(name, slash - name);
        gboolean doubtful = wf_folder_role(parent) == WF_ROLE_ORDINARY &&
                            !strpbrk(level, ANY_SEPARATOR) &&
                            wf_folder_role(slash + 1 + length) == WF_ROLE_ORDINARY;
        return doubtful ? (gsize)(slash + 1 - name) : 0;
    }
    return 0;
}

gboolean wf_folder_is_never_filed_into(const char *name)
{
    WfFolderRole role = wf_folder_role(name);
    return role == WF_ROLE_TRASH || role == WF_ROLE_JUNK || role == WF_ROLE_ALL ||
           role == WF_ROLE_VIRTUAL || (role == WF_ROLE_SENT && !wf_folder_doubtful_level(name));
}

WfFolderRole wf_folder_role_of_flags(const char *flags)
{
    g_autofree char *lower = g_ascii_strdown(flags, -1);
    g_auto(GStrv) given = g_strsplit(lower, " ", -1);
    for (WfFolderRole role = WF_ROLES; role-- > 0;) {
        g_auto(GStrv) known = g_strsplit(roles[role].special_use, " ", -1);
        for (GStrv flag = known; *flag; flag++)
            if (g_strv_contains((const char *const *)given, *flag))
                return role;
    }
    return WF_ROLE_ORDINARY;
}

const char *wf_folder_role_name(WfFolderRole role)
{
    return roles[role].word;
}

static gboolean is_excluded(const WfSettings *settings, const char *path)
{
    return is_within(path, settings->unlearned_folders) ||
           is_within(below_top(path), settings->unlearned_folders);
}

gboolean wf_folder_is_excluded(const WfSettings *settings, const char *name)
{
    g_autofree char *path = comparable(name);
    return !g_str_equal(name, WF_INBOX) && is_excluded(settings, path);
}

static gboolean is_unlearned(const WfSettings *settings, const char *path)
{
    WfFolderRole role = role_of_path(path);
    /* A site may take archives and drafts out of the setting, but none of the other roles. */
    if (role != WF_ROLE_ORDINARY && role != WF_ROLE_ARCHIVE && role != WF_ROLE_DRAFTS)
        return TRUE;
    return is_excluded(settings, path);
}

gboolean wf_folder_is_unlearned(const WfSettings *settings, const char *name)
{
    g_autofree char *path = comparable(name);
    return !g_str_equal(name, WF_INBOX) && is_unlearned(settings, path);
}

WfFolderKind wf_folder_kind(const WfSettings *settings, const char *name)
{
    if (g_str_equal(name, WF_INBOX))
        return WF_FOLDER_INBOX;
    g_autofree char *path = comparable(name);
    if (wf_folder_doubtful_level(name) ? is_excluded(settings, path) : is_unlearned(settings, path))
        return WF_FOLDER_UNLEARNED;

    g_auto(GStrv) levels = g_strsplit(path, "/", -1);
    const char *rest = path;
    for (GStrv level = levels; *level; rest += strlen(*level++) + 1) {
        if (is_date(*level))
            return WF_FOLDER_DATED;
        if (is_within(rest, settings->workflow_folders))
            return WF_FOLDER_WORKFLOW;
    }
    return WF_FOLDER_ORDINARY;
}

gboolean wf_folder_level_is_date(const char *level)
{
    g_autofree char *plain = comparable(level);
    return is_date(plain);
}

int wf_folder_name_compare(const char *a, const char *b)
{
    int inbox_first = g_str_equal(b, WF_INBOX) - g_str_equal(a, WF_INBOX);
    return inbox_first ? inbox_first : g_ascii_strcasecmp(a, b);
}
