/* A Descriptor is all that a concept sees of a picture: histograms of its colour, texture and
 * layout. It holds neither size nor aspect ratio, which tell more of a camera than of a subject. */
#pragma once

#include "learner/concept-types.h"

typedef enum {
    /* CueFlik's six. */
    WF_HUE,
    WF_SATURATION,
    WF_LUMINOSITY,
    WF_EDGES,
    WF_SHAPE,
    WF_TEXTURE,

    WF_COLOURS,
    WF_CENTRE_COLOURS,
    WF_BORDER_COLOURS,
    WF_EDGE_COLOURS,
    WF_COLOUR_CHANGES,
    WF_EDGE_TINTS,
    WF_LINE_STRENGTHS,
    WF_LINE_DIRECTIONS,
    WF_COARSE_TEXTURE,
    WF_SHARPNESS,
    WF_DETAIL_BY_HEIGHT,
    WF_EDGE_LAYOUT,
    WF_LIGHT_LAYOUT,
    WF_COMPONENTS
} WfComponent;

#define WF_DESCRIPTOR_BINS 1024

/* The components' bins, end to end. Any bytes are a valid descriptor. */
typedef struct {
    guint8 bins[WF_DESCRIPTOR_BINS];
} WfDescriptor;

guint wf_component_bins(WfComponent component);
WfQuality wf_component_quality(WfComponent component);

/* The squared distance in each component. It is exact, so the same on every processor. */
void wf_descriptor_compare(const WfDescriptor *a, const WfDescriptor *b,
                           guint32 squares[WF_COMPONENTS]);
