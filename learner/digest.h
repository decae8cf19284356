/* A Digest is all that whyfolder keeps of a message. */
#pragma once

#include <glib.h>

#define WF_DIGEST_TEXT_MAX (16 * 1024)

/* A hash of Message-ID, From, Date, Subject and the decoded text, so that it is the same before
 * and after delivery. The text of documents is left out, since the decoder may fail. */
typedef struct {
    guint8 bytes[16];
} WfId;

typedef struct {
    char *name; /* "" when the part has none */
    char *type; /* "image/png", in lower case */
} WfAttachment;

/* What came of giving a picture to the decoder. The numbers are stored, so add only at the end. */
typedef enum {
    WF_PICTURE_UNEXAMINED,
    WF_PICTURE_DESCRIBED,
    WF_PICTURE_USELESS,  /* it is a tracking pixel */
    WF_PICTURE_FAILED,   /* time ran out, or the decoder does not work */
    WF_PICTURE_TOO_MANY, /* the message has too many larger ones */
    WF_PICTURE_BAD_PDF,  /* it is a PDF, and the decoder refused it */
    WF_PICTURE_REFUSED,  /* it is not a PDF, and the decoder refused it */
} WfPictureOutcome;

typedef struct {
    char *name;      /* "" when the part has none */
    guint32 part;    /* its place among the message's leaf parts, from 0 */
    gboolean is_pdf; /* never stored */
    GBytes *data;    /* NULL unless read with WF_READ_PICTURES; never stored */

    WfPictureOutcome outcome;
    GBytes *descriptor; /* all that concepts see of it; NULL unless it was described */
    WfId id;            /* a hash of its bytes; known only for a described picture of kept mail */
} WfPicture;

/* The kinds of part that only the decoder can read. The numbers of this and the next are stored. */
typedef enum {
    WF_DOCUMENT_CALENDAR,
    WF_DOCUMENT_SIGNED, /* S/MIME */
    WF_DOCUMENT_TNEF,   /* winmail.dat */
    WF_DOCUMENT_PDF,
    WF_DOCUMENT_KINDS,
} WfDocumentKind;

typedef enum {
    WF_DOCUMENT_READ,
    WF_DOCUMENT_ENCRYPTED,
    WF_DOCUMENT_DAMAGED,
    WF_DOCUMENT_TOO_MANY,
    WF_DOCUMENT_NO_DECODER, /* none that reads this kind is installed, or it cannot start */
    WF_DOCUMENT_FAILED,     /* time ran out, or the decoder crashed */
    WF_DOCUMENT_GIVEN_UP,   /* it failed again when the message was read a second time */
    WF_DOCUMENT_OUTCOMES,
} WfDocumentOutcome;

typedef struct {
    char *name; /* "" when the part has none */
    WfDocumentKind kind;
    WfDocumentOutcome outcome;
    guint32 start, end; /* the bytes that it added to the digest's text */
} WfDocumentPart;

/* Their names in JSON, in the order of the numbers, and then NULL. */
extern const char *const wf_document_kind_names[];
extern const char *const wf_document_outcome_names[];

/* What our own Status header said when the message was delivered. */
typedef enum {
    WF_STATUS_NONE,
    WF_STATUS_INBOX,
    WF_STATUS_SUGGEST,
    WF_STATUS_FILE,
} WfStatus;

/* Strings are valid UTF-8 in NFC, with no control characters but the text's "\n". No string or
 * array is NULL: what the message lacks is empty. Addresses, hosts and the list are in lower case.
 */
typedef struct {
    WfId id;
    gint64 arrived;   /* Unix time of the newest Received, else of Date, else 0 */
    char *message_id; /* without its angle brackets */
    char *from;       /* the bare address */
    char *from_name;  /* its display name */
    GStrv recipients; /* To and Cc; sorted, each once */
    char *list;       /* List-Id, without its description and angle brackets */
    GStrv references; /* of References and In-Reply-To: the thread's root first, the parent last */
    char *subject;
    char *text;          /* the first WF_DIGEST_TEXT_MAX bytes of what a reader sees */
    GStrv link_hosts;    /* each once, without "www." */
    GArray *attachments; /* WfAttachment */
    GArray *pictures;    /* WfPicture, attached and inline; a PDF is one too */

    /* WfDocumentPart. Their text follows the message's own, and that of PDFs comes last. A PDF is
     * listed only if its text was wanted. */
    GArray *documents;
    gint64 decoding_time; /* the decoder's processor time so far, in microseconds; never stored */

    /* A digest that was stored without the next five has them empty, and is `incomplete`. */
    GStrv headers;     /* "name: value", with the name in lower case; see mail/marks.h */
    char *author;      /* the address that a group or list says it replaced in From */
    char *author_name; /* its display name */
    GStrv aliases;     /* for a Bcc, the addresses that it was delivered to; sorted, each once */
    GStrv authentication_results; /* the value of each such header about DMARC, topmost first */
    gboolean incomplete;          /* the next import reads the message again */

    /* What our own headers said. None of it becomes a feature. */
    WfStatus delivered_status;
    char *delivered_folder; /* decoded, but still with the delivery agent's separator */
    char *delivered_reason;
    double delivered_confidence;
} WfDigest;

/* An empty digest. Its fields are freed with it, the arrays' elements included. */
WfDigest *wf_digest_new(void);
void wf_digest_free(WfDigest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfDigest, wf_digest_free)

/* The document that this byte of the digest's text came from. NULL for any other pointer. */
const WfDocumentPart *wf_digest_document_at(const WfDigest *digest, const char *text);

/* Adds a document with a copy of `name`, from numbers that may be damaged. */
void wf_digest_add_document(WfDigest *digest, const char *name, guint32 kind, guint32 outcome,
                            guint32 start, guint32 end);

/* Whether the decoder crashed or ran out of time on one of its documents. */
gboolean wf_digest_has_failed_document(const WfDigest *digest);

/* Whether a spam filter has marked the message as spam. */
gboolean wf_digest_is_spam(const WfDigest *digest);

/* Whether a program wrote the message, as with a newsletter, a receipt or a notification. Its
 * headers say so, or it comes from an address such as noreply@. */
gboolean wf_digest_is_automatic(const WfDigest *digest);

/* Whether a person wrote it to a mailing list that its members can post to. */
gboolean wf_digest_is_list_post(const WfDigest *digest);

char *wf_id_to_hex(const WfId *id);
gboolean wf_id_from_hex(const char *hex, WfId *id);

/* For hash tables whose keys point to a WfId. */
guint wf_id_hash(gconstpointer id);
gboolean wf_id_equal(gconstpointer a, gconstpointer b);
