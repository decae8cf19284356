#include "learner/image/describe.h"

#include "learner/error.h"
#include "learner/helper.h"
#include "learner/message.h"

WfDecoder *wf_image_decoder_new(void)
{
    g_autofree char *program = wf_helper_path(WF_DECODER_PROGRAM);
    return wf_decoder_new(program);
}

static int larger_first(const void *left, const void *right)
{
    gsize a = g_bytes_get_size((*(const WfPicture *const *)left)->data);
    gsize b = g_bytes_get_size((*(const WfPicture *const *)right)->data);
    return (a < b) - (a > b);
}

GPtrArray *wf_pictures_within_limit(WfDigest *digest)
{
    GPtrArray *pictures = g_ptr_array_new();
    for (guint i = 0; i < digest->pictures->len; i++)
        g_ptr_array_add(pictures, &g_array_index(digest->pictures, WfPicture, i));
    g_ptr_array_sort(pictures, larger_first);
    while (pictures->len > WF_MESSAGE_PICTURES_MAX) {
        WfPicture *smallest = g_ptr_array_steal_index(pictures, pictures->len - 1);
        smallest->outcome = WF_PICTURE_TOO_MANY;
    }
    return pictures;
}

void wf_picture_set_outcome(WfPicture *picture, const WfDescription *description,
                            const GError *error)
{
    if (error && !g_error_matches(error, WF_ERROR, WF_ERROR_DATA)) {
        picture->outcome = WF_PICTURE_FAILED;
    } else if (error) {
        picture->outcome = picture->is_pdf ? WF_PICTURE_BAD_PDF : WF_PICTURE_REFUSED;
    } else if (wf_is_tracking_pixel(description)) {
        picture->outcome = WF_PICTURE_USELESS;
    } else {
        picture->outcome = WF_PICTURE_DESCRIBED;
        picture->descriptor = g_bytes_new(&description->descriptor, sizeof(WfDescriptor));
    }
}

void wf_pictures_describe(WfDigest *digest, WfDecoder *decoder)
{
    g_autoptr(GPtrArray) pictures = wf_pictures_within_limit(digest);
    WfAllowance allowance =
        wf_allowance_new(WF_DECODING_SECONDS_MAX * G_TIME_SPAN_SECOND - digest->decoding_time);
    g_autoptr(GError) error = NULL;
    for (guint i = 0; i < pictures->len; i++) {
        WfPicture *picture = g_ptr_array_index(pictures, i);
        WfDescription description = {0};
        /* Once time is up, or the decoder is found to be missing, the rest fail in the same way. */
        if (!g_error_matches(error, WF_ERROR, WF_ERROR_BUSY) &&
            !g_error_matches(error, WF_ERROR, WF_ERROR_CONFIG)) {
            g_clear_error(&error);
            wf_decoder_describe(decoder, picture->data, &allowance, &description, NULL, &error);
        }
        wf_picture_set_outcome(picture, &description, error);
    }
    for (guint i = 0; i < digest->pictures->len; i++)
        g_clear_pointer(&g_array_index(digest->pictures, WfPicture, i).data, g_bytes_unref);
}
