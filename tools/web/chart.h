/* Lines for templates/chart.html. Places are percentages, so it fits any width. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* A new chart of so many columns. Its scale runs from `floor` percent up to 100. */
json_t *wf_chart_new(const char *description, guint columns, guint floor);

/* Starts a line. `style` is its class. */
void wf_chart_add_line(json_t *chart, const char *style, const char *name);

/* Extends the newest line, from left to right. Takes `tip`. */
void wf_chart_add_point(json_t *chart, guint column, double fraction, json_t *tip);

/* Takes `label`, and shows it if there is room. */
void wf_chart_label(json_t *chart, guint column, json_t *label);
