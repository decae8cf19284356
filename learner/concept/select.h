/* The algebra of the overviews in Amershi et al. (2009). */
#pragma once

#include "learner/concept/matrix.h"

/* The paper's kernel k(i,j) = exp(-G(i,j)^2 / mean(G^2)), made positive definite. For straight-line
 * distances, adding a ridge to the diagonal is enough for that. For `geodesic` distances the
 * negative eigenvalues must be removed as well. */
WfMatrix *wf_select_kernel(const WfMatrix *distances, gboolean geodesic);

/* Picks up to `wanted` items, one at a time, each the one that tells most about those not picked.
 * With a kernel in `still`, it also keeps the picks close together under that kernel. Items marked
 * in `taken` are passed over, and the picks are marked there. Returns how many it put in `picks`.
 */
guint wf_select_greedy(const WfMatrix *kernel, const WfMatrix *still, gboolean *taken, guint wanted,
                       guint *picks);

/* ISOMAP (Tenenbaum et al., 2000): each item's place along `dimensions` axes, the axis of most
 * variance first. Item i's place on axis d is at [d * size + i]. Axes that the data lacks are 0. */
double *wf_select_isomap(const WfMatrix *geodesics, guint dimensions);
