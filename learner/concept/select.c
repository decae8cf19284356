#include "learner/concept/select.h"

#include <math.h>

/* The noise of a Gaussian process's observations. It keeps identical pictures invertible. */
#define RIDGE 0.05

/* An axis with less than this share of the first one's variance is rounding error. */
#define VARIANCE_MIN 1e-9

WfMatrix *wf_select_kernel(const WfMatrix *distances, gboolean geodesic)
{
    WfMatrix *kernel = wf_matrix_new(distances->size);
    gsize cells = distances->size * distances->size;
    double mean = 0;
    for (gsize i = 0; i < cells; i++)
        mean += distances->cells[i] * distances->cells[i] / cells;
    for (gsize i = 0; i < cells; i++)
        kernel->cells[i] = mean > 0 ? exp(-distances->cells[i] * distances->cells[i] / mean) : 1;
    if (geodesic)
        wf_matrix_clip(kernel);
    for (gsize i = 0; i < kernel->size; i++)
        WF_CELL(kernel, i, i) += RIDGE;
    return kernel;
}

/* Takes the Schur complement of one item. In a covariance that conditions the others on it; in
 * the inverse of one, it leaves the inverse for the others alone. */
static void eliminate(WfMatrix *matrix, gsize item)
{
    g_autofree double *row = g_memdup2(&WF_CELL(matrix, item, 0), matrix->size * sizeof(double));
    for (gsize i = 0; i < matrix->size; i++) {
        double factor = row[i] / row[item];
        for (gsize j = 0; j < matrix->size; j++)
            WF_CELL(matrix, i, j) -= factor * row[j];
    }
}

/* The paper's f(i) is the variance of i given the picks, over its variance given the other
 * unpicked items. The second is the reciprocal of a diagonal entry of the unpicked items' inverse,
 * so one inversion and an update a pick replace an inversion for every candidate. */
guint wf_select_greedy(const WfMatrix *kernel, const WfMatrix *still, gboolean *taken, guint wanted,
                       guint *picks)
{
    g_autofree WfMatrix *given_picks = wf_matrix_copy(kernel);
    g_autofree WfMatrix *inverse = wf_matrix_copy(kernel);
    g_autofree WfMatrix *drift = still ? wf_matrix_copy(still) : NULL;
    wf_matrix_invert(inverse);

    for (guint count = 0; count < wanted; count++) {
        gsize best = kernel->size;
        double most = -INFINITY;
        for (gsize i = 0; i < kernel->size; i++) {
            if (taken[i])
                continue;
            double gain = WF_CELL(given_picks, i, i) * WF_CELL(inverse, i, i);
            if (drift)
                gain /= WF_CELL(drift, i, i);
            if (gain > most) {
                most = gain;
                best = i;
            }
        }
        if (best == kernel->size)
            return count;
        picks[count] = best;
        taken[best] = TRUE;
        eliminate(given_picks, best);
        eliminate(inverse, best);
        if (drift)
            eliminate(drift, best);
    }
    return wanted;
}

/* Classical scaling: the inner products that would give these distances, about their centre. */
static WfMatrix *inner_products(const WfMatrix *distances)
{
    gsize n = distances->size;
    g_autofree double *means = g_new0(double, n + 1);
    double mean = 0;
    for (gsize i = 0; i < n; i++) {
        for (gsize j = 0; j < n; j++)
            means[i] += pow(WF_CELL(distances, i, j), 2) / n;
        mean += means[i] / n;
    }
    WfMatrix *products = wf_matrix_new(n);
    for (gsize i = 0; i < n; i++)
        for (gsize j = 0; j < n; j++)
            WF_CELL(products, i, j) =
                (means[i] + means[j] - mean - pow(WF_CELL(distances, i, j), 2)) / 2;
    return products;
}

double *wf_select_isomap(const WfMatrix *geodesics, guint dimensions)
{
    gsize n = geodesics->size;
    g_autofree WfMatrix *axes = inner_products(geodesics);
    g_autofree double *variances = wf_matrix_decompose(axes);
    double *places = g_new0(double, dimensions *n + 1);
    for (gsize d = 0; d < MIN(dimensions, n); d++) {
        gsize axis = n - 1 - d;
        if (variances[axis] <= VARIANCE_MIN * variances[n - 1])
            break;
        for (gsize i = 0; i < n; i++)
            places[d * n + i] = sqrt(variances[axis]) * WF_CELL(axes, axis, i);
    }
    return places;
}
