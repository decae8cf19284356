#include "tools/web/chart.h"

#define LABELS_MOST 4
#define GRID_STEPS 4

static double number(const json_t *chart, const char *name)
{
    return json_number_value(json_object_get(chart, name));
}

static double x_of(const json_t *chart, guint column)
{
    return 100 * (column + 0.5) / number(chart, "columns");
}

json_t *wf_chart_new(const char *description, guint columns, guint floor)
{
    json_t *grid = json_array();
    for (int i = 0; i <= GRID_STEPS; i++)
        json_array_append_new(grid, json_pack("{si sf}", "y", 100 * i / GRID_STEPS, "percent",
                                              100 - (100.0 - floor) * i / GRID_STEPS));
    return json_pack("{ss si si so s[] s[]}", "description", description, "columns", (int)columns,
                     "floor", (int)floor, "grid", grid, "lines", "labels");
}

void wf_chart_add_line(json_t *chart, const char *style, const char *name)
{
    json_array_append_new(json_object_get(chart, "lines"),
                          json_pack("{ss ss s[]}", "style", style, "name", name, "points"));
}

static json_t *last_of(const json_t *list)
{
    return json_array_get(list, json_array_size(list) - 1);
}

void wf_chart_add_point(json_t *chart, guint column, double fraction, json_t *tip)
{
    json_t *points = json_object_get(last_of(json_object_get(chart, "lines")), "points");
    double y = 100 * (100 - 100 * fraction) / (100 - number(chart, "floor"));
    json_t *point = json_pack("{sf sf so}", "x", x_of(chart, column), "y", MIN(y, 100), "tip", tip);
    const json_t *previous = json_array_size(points) ? last_of(points) : point;
    json_object_set(point, "from_x", json_object_get(previous, "x"));
    json_object_set(point, "from_y", json_object_get(previous, "y"));
    json_array_append_new(points, point);
}

void wf_chart_label(json_t *chart, guint column, json_t *label)
{
    guint stride = ((guint)number(chart, "columns") + LABELS_MOST - 1) / LABELS_MOST;
    if (column % stride == stride / 2)
        json_array_append_new(json_object_get(chart, "labels"),
                              json_pack("{sf sO}", "x", x_of(chart, column), "label", label));
    json_decref(label);
}
