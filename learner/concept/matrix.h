/* Symmetric matrices, and all that is asked of LAPACKE. */
#pragma once

#include <glib.h>

/* Freed with g_free(). */
typedef struct {
    gsize size;
    double cells[];
} WfMatrix;

#define WF_CELL(matrix, row, column) ((matrix)->cells[(row) * (matrix)->size + (column)])

WfMatrix *wf_matrix_new(guint size);
WfMatrix *wf_matrix_copy(const WfMatrix *matrix);

/* The matrix must be positive definite, as a kernel with a ridge is. */
void wf_matrix_invert(WfMatrix *matrix);

/* Replaces the matrix by its eigenvectors, one a row, and returns their values. The least is
 * first. */
double *wf_matrix_decompose(WfMatrix *matrix);

/* Makes the negative eigenvalues zero. */
void wf_matrix_clip(WfMatrix *matrix);
