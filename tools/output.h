/* Printing. Whatever a sender or a file name holds, it reaches the terminal as mere text. */
#pragma once

#include "tools/report/report.h"

#include <stdio.h>

/* One line on standard output, or on standard error after "whyfolder: ". */
void wf_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void wf_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A paragraph on standard output, with `indent` before each line. It is broken between words only
 * on a terminal, so that a pipe can search it. */
void wf_say_wrapped(const char *indent, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Each remark as such a paragraph, with its hint. */
void wf_say_remarks(const char *indent, const WfRemarks *remarks);

/* The columns that such a line may take. */
int wf_line_width(void);

/* Warns of an error with its hint. Unless `fd` is 0, it also writes both there as a line of JSON.
 */
void wf_warn_error(const GError *error, int fd);

/* Warns of the first `most` of these strings, and counts the rest. */
void wf_warn_problems(const GPtrArray *problems, guint most);

/* A copy that is valid UTF-8, with "?" for each control character. */
char *wf_printable(const char *text);

/* The columns that valid text takes. */
int wf_text_width(const char *text);

/* Prints an object as one line, and takes it. */
void wf_print_json(json_t *object);

/* A WfProgressFunc, which shows on a terminal only. Any other output wipes it. */
void wf_progress(const char *stage, guint done, guint total);
void wf_progress_end(void);

/* Rows in aligned columns. `layout` has "l" or "r" for each column. */
typedef struct WfColumns WfColumns;
WfColumns *wf_columns_new(const char *layout);
void wf_columns_add(WfColumns *columns, const char *format, ...) G_GNUC_PRINTF(2, 3); /* one cell */
void wf_columns_add_headings(WfColumns *columns, const char *const *headings); /* up to a NULL */
void wf_columns_print(WfColumns *columns);                                     /* and frees them */
