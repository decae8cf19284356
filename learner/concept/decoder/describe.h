/* From a picture's pixels to its Descriptor. */
#pragma once

#include "learner/concept/descriptor.h"

/* Every picture is stretched to a square of this side before it is described. */
#define WF_DESCRIBED_SIDE 160

/* `pixels` is that square in sRGB: three bytes a pixel, row by row. */
void wf_describe(const guint8 *pixels, WfDescriptor *descriptor);
