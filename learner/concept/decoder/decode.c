#include "learner/concept/decoder/decode.h"

#include "learner/concept/decoder/describe.h"
#include "learner/concept/decoder/image.h"
#include "learner/concept/decoder/page.h"
#include "learner/mail/document-kind.h"

/* Every picture is first fitted into this square, so that a photograph and a small copy of it are
 * described alike. */
#define FITTED_SIDE 256

#define THUMBNAIL_QUALITY 65

gboolean wf_decode_init(void)
{
    static const char *const loaders[] = {
        "VipsForeignLoadJpegBuffer", "VipsForeignLoadPngBuffer",  "VipsForeignLoadNsgifBuffer",
        "VipsForeignLoadWebpBuffer", "VipsForeignLoadTiffBuffer", "VipsForeignLoadHeifBuffer",
    };
    if (VIPS_INIT("whyfolder-decoder") != 0)
        return FALSE;
    vips_operation_block_set("VipsForeignLoad", TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(loaders); i++)
        vips_operation_block_set(loaders[i], FALSE);
    /* Clients run a decoder a core, and the cache would keep one sender's picture for the next. */
    vips_concurrency_set(1);
    vips_cache_set_max(0);
    return TRUE;
}

/* Upright, on white, in 8-bit sRGB and in memory. NULL when the picture is damaged. */
static VipsImage *fit(void *bytes, gsize size)
{
    g_autoptr(WfImage) small = NULL;
    g_autoptr(WfImage) coloured = NULL;
    g_autoptr(WfImage) opaque = NULL;
    g_autoptr(WfImage) three = NULL;
    g_autoptr(WfImage) plain = NULL;
    if (vips_thumbnail_buffer(bytes, size, &small, FITTED_SIDE, "size", VIPS_SIZE_DOWN,
                              "option_string", "fail_on=error", NULL) ||
        vips_colourspace(small, &coloured, VIPS_INTERPRETATION_sRGB, NULL))
        return NULL;

    VipsArrayDouble *white = vips_array_double_newv(1, 255.0);
    int failed = vips_image_hasalpha(coloured)
                     ? vips_flatten(coloured, &opaque, "background", white, NULL)
                     : vips_copy(coloured, &opaque, NULL);
    vips_area_unref(VIPS_AREA(white));
    if (failed || vips_extract_band(opaque, &three, 0, "n", 3, NULL) ||
        vips_cast_uchar(three, &plain, NULL))
        return NULL;
    return vips_image_copy_memory(plain);
}

static gboolean describe(VipsImage *image, WfDescriptor *descriptor)
{
    g_autoptr(WfImage) square = NULL;
    double side = WF_DESCRIBED_SIDE;
    if (vips_resize(image, &square, side / image->Xsize, "vscale", side / image->Ysize, NULL))
        return FALSE;
    size_t size;
    g_autofree guint8 *pixels = vips_image_write_to_memory(square, &size);
    if (!pixels || size != 3 * WF_DESCRIBED_SIDE * WF_DESCRIBED_SIDE)
        return FALSE;
    wf_describe(pixels, descriptor);
    return TRUE;
}

/* Stripped, since a photograph's metadata may say where it was taken. */
static GBytes *make_thumbnail(VipsImage *image)
{
    g_autoptr(WfImage) small = NULL;
    void *jpeg;
    size_t size;
    if (vips_resize(image, &small, (double)WF_THUMBNAIL_SIDE / MAX(image->Xsize, image->Ysize),
                    NULL) ||
        vips_jpegsave_buffer(small, &jpeg, &size, "Q", THUMBNAIL_QUALITY, "strip", TRUE, NULL))
        return NULL;
    return g_bytes_new_take(jpeg, size);
}

static gboolean is_allowed(const char *loader)
{
    const VipsOperationClass *class = loader ? g_type_class_peek(g_type_from_name(loader)) : NULL;
    return class && !(class->flags & VIPS_OPERATION_BLOCKED);
}

static WfReply load_picture(void *bytes, gsize size, WfDescription *description, VipsImage **image)
{
    g_autoptr(WfImage) header = vips_image_new_from_buffer(bytes, size, "", NULL);
    if (!header)
        return WF_REPLY_CORRUPT;
    description->width = vips_image_get_width(header);
    description->height = vips_image_get_height(header);
    if ((guint64)description->width * description->height >
            WF_PICTURE_MEGAPIXELS_MAX * 1000 * 1000 ||
        MAX(description->width, description->height) > WF_PICTURE_SIDE_MAX)
        return WF_REPLY_TOO_MANY_PIXELS;
    *image = fit(bytes, size);
    return WF_REPLY_DONE;
}

#ifdef WF_WITH_POPPLER
static WfReply load_page(GBytes *pdf, WfDescription *description, VipsImage **image)
{
    g_autoptr(WfImage) page = NULL;
    g_autoptr(WfImage) small = NULL;
    WfReply outcome = wf_page_draw(pdf, &page);
    if (outcome != WF_REPLY_DONE)
        return outcome;
    description->width = vips_image_get_width(page);
    description->height = vips_image_get_height(page);
    if (vips_thumbnail_image(page, &small, FITTED_SIDE, NULL) == 0)
        *image = vips_image_copy_memory(small);
    return WF_REPLY_DONE;
}
#endif

static WfReply load(GBytes *picture, WfDescription *description, VipsImage **image)
{
    gsize size;
    void *bytes = (void *)g_bytes_get_data(picture, &size);
    if (size > 0 && is_allowed(vips_foreign_find_load_buffer(bytes, size)))
        return load_picture(bytes, size, description, image);
#ifdef WF_WITH_POPPLER
    if (wf_has_pdf_header(wf_range_of_bytes(picture)))
        return load_page(picture, description, image);
#endif
    return WF_REPLY_OTHER_FORMAT;
}

WfReply wf_decode(GBytes *picture, WfDescription *description, GBytes **thumbnail)
{
    vips_error_clear();
    g_autoptr(WfImage) image = NULL;
    WfReply outcome = load(picture, description, &image);
    if (outcome != WF_REPLY_DONE)
        return outcome;
    if (!image || !describe(image, &description->descriptor))
        return WF_REPLY_CORRUPT;
    if (thumbnail)
        *thumbnail = make_thumbnail(image);
    return !thumbnail || *thumbnail ? WF_REPLY_DONE : WF_REPLY_CORRUPT;
}
