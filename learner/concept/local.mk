learner_libwhyfolder_a_SOURCES += learner/concept-helpers.h
learner_libwhyfolder_a_SOURCES += learner/concept-types.h

# Scoring and the decoder's client need no heavy library, so the milter can have them.
learner_libwhyfolder_a_SOURCES += learner/concept/concept.c learner/concept/concept.h
learner_libwhyfolder_a_SOURCES += learner/concept/decoder.c learner/concept/decoder.h
learner_libwhyfolder_a_SOURCES += learner/concept/descriptor.c learner/concept/descriptor.h
learner_libwhyfolder_a_SOURCES += learner/concept/protocol.c learner/concept/protocol.h

if CONCEPTS
AM_CPPFLAGS += $(LAPACKE_CFLAGS) $(VIPS_CFLAGS) $(SECCOMP_CFLAGS)
noinst_LIBRARIES += learner/libteaching.a learner/libdecoding.a
TEACHING_LIBS = learner/libteaching.a $(LDADD) $(LAPACKE_LIBS)
DECODING_LIBS = learner/libdecoding.a $(LDADD) $(VIPS_LIBS) $(SECCOMP_LIBS)

learner_libteaching_a_SOURCES = learner/concept/graph.c learner/concept/graph.h
learner_libteaching_a_SOURCES += learner/concept/line.c learner/concept/line.h
learner_libteaching_a_SOURCES += learner/concept/matrix.c learner/concept/matrix.h
learner_libteaching_a_SOURCES += learner/concept/metric.c learner/concept/metric.h
learner_libteaching_a_SOURCES += learner/concept/neighbours.c learner/concept/neighbours.h
learner_libteaching_a_SOURCES += learner/concept/select.c learner/concept/select.h
learner_libteaching_a_SOURCES += learner/concept/train.c learner/concept/train.h
learner_libteaching_a_SOURCES += learner/concept/trainer.c
learner_libteaching_a_SOURCES += learner/concept/view.c learner/concept/view.h

learner_libdecoding_a_SOURCES = learner/concept/decoder/decode.c learner/concept/decoder/decode.h
learner_libdecoding_a_SOURCES += learner/concept/decoder/describe.c learner/concept/decoder/describe.h
learner_libdecoding_a_SOURCES += learner/concept/decoder/image.h
learner_libdecoding_a_SOURCES += learner/concept/decoder/page.h
learner_libdecoding_a_SOURCES += learner/concept/decoder/sandbox.c learner/concept/decoder/sandbox.h
learner_libdecoding_a_SOURCES += learner/concept/decoder/serve.c
learner_libdecoding_a_SOURCES += learner/concept/decoder/sheet.c learner/concept/decoder/sheet.h
learner_libdecoding_a_SOURCES += learner/mail/formats/formats.c learner/mail/formats/formats.h

# The decoder reads each kind of document whose library was found.
AM_CPPFLAGS += $(ICAL_CFLAGS) $(CRYPTO_CFLAGS) $(YTNEF_CFLAGS) $(POPPLER_CFLAGS)
DECODING_LIBS += $(ICAL_LIBS) $(CRYPTO_LIBS) $(YTNEF_LIBS) $(POPPLER_LIBS)
if ICAL
learner_libdecoding_a_SOURCES += learner/mail/formats/calendar.c
endif
if CRYPTO
learner_libdecoding_a_SOURCES += learner/mail/formats/signed.c
endif
if YTNEF
learner_libdecoding_a_SOURCES += learner/mail/formats/tnef.c
endif
if POPPLER
learner_libdecoding_a_SOURCES += learner/mail/formats/pdf.c learner/mail/formats/pdf.h
learner_libdecoding_a_SOURCES += learner/concept/decoder/page.c
endif
endif

EXTRA_DIST += learner/concept/README.md
