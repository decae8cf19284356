# The library's side of IMAP, which needs no IMAP library.
learner_libwhyfolder_a_SOURCES += learner/imap.h
learner_libwhyfolder_a_SOURCES += learner/source/imap-link.c learner/source/imap-link.h
learner_libwhyfolder_a_SOURCES += learner/source/imap-protocol.c learner/source/imap-protocol.h
learner_libwhyfolder_a_SOURCES += learner/source/imap-source.c learner/source/imap-source.h
learner_libwhyfolder_a_SOURCES += learner/source/imap-url.c learner/source/imap-url.h

if IMAP
AM_CPPFLAGS += $(GNUTLS_CFLAGS)
pkglibexec_PROGRAMS += tools/whyfolder-imap
tools_whyfolder_imap_LDADD = learner/libimap.a $(LDADD) -letpan $(GNUTLS_LIBS)
tools_whyfolder_imap_SOURCES = tools/imap.c

noinst_LIBRARIES += learner/libimap.a
learner_libimap_a_SOURCES = learner/source/imap/connection.h
learner_libimap_a_SOURCES += learner/source/imap/account.c learner/source/imap/account.h
learner_libimap_a_SOURCES += learner/source/imap/append.c
learner_libimap_a_SOURCES += learner/source/imap/copied.c
learner_libimap_a_SOURCES += learner/source/imap/folders.c
learner_libimap_a_SOURCES += learner/source/imap/listing.c learner/source/imap/listing.h
learner_libimap_a_SOURCES += learner/source/imap/login.c
learner_libimap_a_SOURCES += learner/source/imap/move.c learner/source/imap/move.h
learner_libimap_a_SOURCES += learner/source/imap/serve.c
learner_libimap_a_SOURCES += learner/source/imap/session.c learner/source/imap/session.h
learner_libimap_a_SOURCES += learner/source/imap/transport.c learner/source/imap/transport.h
learner_libimap_a_SOURCES += learner/source/imap/wait.c
endif
