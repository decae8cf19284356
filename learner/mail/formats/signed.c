#include "learner/mail/formats/formats.h"

#include <openssl/cms.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CMS_ContentInfo, CMS_ContentInfo_free)

WfReply wf_signed_read(GBytes *document, GBytes **content)
{
    gsize size = 0;
    const unsigned char *bytes = g_bytes_get_data(document, &size);
    g_autoptr(CMS_ContentInfo) cms = size ? d2i_CMS_ContentInfo(NULL, &bytes, (long)size) : NULL;
    if (!cms)
        return WF_REPLY_CORRUPT;
    switch (OBJ_obj2nid(CMS_get0_type(cms))) {
    case NID_pkcs7_signed:
        break;
    case NID_pkcs7_enveloped:
    case NID_pkcs7_encrypted:
    case NID_id_smime_ct_authEnvelopedData:
        return WF_REPLY_ENCRYPTED;
    default:
        return WF_REPLY_CORRUPT;
    }
    /* A detached signature, or a message that only carries certificates, has no content. */
    ASN1_OCTET_STRING **inner = CMS_get0_content(cms);
    *content = inner && *inner
                   ? g_bytes_new(ASN1_STRING_get0_data(*inner), ASN1_STRING_length(*inner))
                   : g_bytes_new(NULL, 0);
    return WF_REPLY_DONE;
}
