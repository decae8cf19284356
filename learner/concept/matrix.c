#include "learner/concept/matrix.h"

#include <lapacke.h>

WfMatrix *wf_matrix_new(guint size)
{
    WfMatrix *matrix = g_malloc0(sizeof(WfMatrix) + (gsize)size * size * sizeof(double));
    matrix->size = size;
    return matrix;
}

WfMatrix *wf_matrix_copy(const WfMatrix *matrix)
{
    return g_memdup2(matrix, sizeof(WfMatrix) + matrix->size * matrix->size * sizeof(double));
}

/* We store matrices by rows but tell LAPACKE that they are stored by columns. For a symmetric
 * matrix that is the same thing, and it saves LAPACKE from making a transposed copy. */

void wf_matrix_invert(WfMatrix *matrix)
{
    lapack_int n = matrix->size;
    lapack_int status = LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'U', n, matrix->cells, MAX(n, 1));
    if (status == 0)
        status = LAPACKE_dpotri(LAPACK_COL_MAJOR, 'U', n, matrix->cells, MAX(n, 1));
    g_assert(status == 0);
    for (gsize i = 0; i < matrix->size; i++)
        for (gsize j = 0; j < i; j++)
            WF_CELL(matrix, j, i) = WF_CELL(matrix, i, j);
}

double *wf_matrix_decompose(WfMatrix *matrix)
{
    lapack_int n = matrix->size;
    double *values = g_new0(double, n + 1);
    lapack_int status =
        LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', n, matrix->cells, MAX(n, 1), values);
    g_assert(status == 0);
    return values;
}

void wf_matrix_clip(WfMatrix *matrix)
{
    g_autofree WfMatrix *vectors = wf_matrix_copy(matrix);
    g_autofree double *values = wf_matrix_decompose(vectors);
    for (gsize k = 0; k < matrix->size && values[k] < 0; k++)
        for (gsize i = 0; i < matrix->size; i++)
            for (gsize j = 0; j < matrix->size; j++)
                WF_CELL(matrix, i, j) -=
                    values[k] * WF_CELL(vectors, k, i) * WF_CELL(vectors, k, j);
}
