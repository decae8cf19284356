/* A Descriptor is all that a concept sees of a picture: histograms of its colour, texture and
 * layout. It holds neither size nor aspect ratio, which tell more of a camera than of a subject. */
#pragma once

#include <glib.h>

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

/* What a person would call a group of components. */
typedef enum {
    WF_QUALITY_COLOUR,
    WF_QUALITY_TEXTURE,
    WF_QUALITY_LAYOUT,
    WF_QUALITIES
} WfQuality;

#define WF_DESCRIPTOR_BINS 1024

/* The components' bins, end to end. Any bytes are a valid descriptor. */
typedef struct {
    guint8 bins[WF_DESCRIPTOR_BINS];
} WfDescriptor;

guint wf_component_bins(WfComponent component);
WfQuality wf_component_quality(WfComponent component);
const char *wf_quality_name(WfQuality quality);

/* The squared distance in each component. It is exact, so the same on every processor. */
void wf_descriptor_compare(const WfDescriptor *a, const WfDescriptor *b,
                           guint32 squares[WF_COMPONENTS]);
