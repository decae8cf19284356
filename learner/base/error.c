#include "learner/error.h"

#include <errno.h>
#include <sysexits.h>

typedef struct {
    char *hint;
} WfErrorPrivate;

static void wf_error_private_init(WfErrorPrivate *private)
{
    private->hint = NULL;
}

static void wf_error_private_copy(const WfErrorPrivate *from, WfErrorPrivate *to)
{
    to->hint = g_strdup(from->hint);
}

static void wf_error_private_clear(WfErrorPrivate *private)
{
    g_free(private->hint);
}

G_DEFINE_EXTENDED_ERROR(WfError, wf_error)

gboolean wf_fail(GError **error, WfError kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(WF_ERROR, kind, format, args));
    va_end(args);
    return FALSE;
}

gboolean wf_fail_hint(GError **error, WfError kind, const char *hint, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    GError *failure = g_error_new_valist(WF_ERROR, kind, format, args);
    va_end(args);
    wf_error_get_private(failure)->hint = g_strdup(hint);
    g_propagate_error(error, failure);
    return FALSE;
}

const char *wf_error_hint(const GError *error)
{
    return error->domain == WF_ERROR ? wf_error_get_private(error)->hint : NULL;
}

char *wf_error_text(const GError *error)
{
    return g_strjoin("; ", error->message, wf_error_hint(error), NULL);
}

static WfError kind_of_errno(int errnum)
{
    switch (errnum) {
    case ENOENT:
    case ENOTDIR:
    case EISDIR:
        return WF_ERROR_NO_INPUT;
    case EACCES:
    case EPERM:
    case EROFS:
        return WF_ERROR_PERMISSION;
    case EAGAIN:
    case EMFILE:
    case ENFILE:
    case ENOMEM:
        return WF_ERROR_BUSY;
    default:
        return WF_ERROR_IO;
    }
}

gboolean wf_fail_errno(GError **error, int errnum, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    return wf_fail(error, kind_of_errno(errnum), "%s: %s", what, g_strerror(errnum));
}

int wf_error_exit_status(const GError *error)
{
    static const int statuses[] = {
        [WF_ERROR_USAGE] = EX_USAGE,      [WF_ERROR_DATA] = EX_DATAERR,
        [WF_ERROR_NO_INPUT] = EX_NOINPUT, [WF_ERROR_NO_USER] = EX_NOUSER,
        [WF_ERROR_CONFIG] = EX_CONFIG,    [WF_ERROR_PERMISSION] = EX_NOPERM,
        [WF_ERROR_DAMAGED] = EX_DATAERR,  [WF_ERROR_BUSY] = EX_TEMPFAIL,
        [WF_ERROR_IO] = EX_IOERR,         [WF_ERROR_CRASHED] = EX_SOFTWARE,
    };
    if (error->domain == WF_ERROR)
        return statuses[error->code];
    return error->domain == G_OPTION_ERROR ? EX_USAGE : EX_IOERR;
}
