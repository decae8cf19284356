/* libvips, with an image type for g_autoptr. Only some of its releases have one of their own. */
#pragma once

#include <vips/vips.h>

typedef VipsImage WfImage;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfImage, g_object_unref)
