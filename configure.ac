AC_INIT([whyfolder], [0.2])
AC_CONFIG_SRCDIR([learner/verdict.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_REQUIRE_AUX_FILE([tap-driver.sh])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.74 gio-unix-2.0])
PKG_CHECK_MODULES([PSL], [libpsl])
PKG_CHECK_MODULES([PCRE], [libpcre2-8 >= 10.38])
PKG_CHECK_MODULES([GMIME], [gmime-3.0 >= 3.2])
PKG_CHECK_MODULES([XML], [libxml-2.0])
PKG_CHECK_MODULES([LMDB], [lmdb])
PKG_CHECK_MODULES([NLOPT], [nlopt])
PKG_CHECK_MODULES([CAP], [libcap >= 2.30])
PKG_CHECK_MODULES([SEAL], [libsodium >= 1.0.14 libacl])
PKG_CHECK_MODULES([SYSTEMD], [libsystemd])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.13])
PKG_CHECK_MODULES([WEB], [libmicrohttpd >= 0.9.71 libcurl >= 7.64])
PKG_CHECK_VAR([GLIB_COMPILE_RESOURCES], [gio-2.0], [glib_compile_resources])
AC_CHECK_LIB([stemmer], [sb_stemmer_new], [AC_SUBST([STEMMER_LIBS], [-lstemmer])],
  [AC_MSG_ERROR([libstemmer is missing (Debian: libstemmer-dev)])])
AC_CHECK_LIB([milter], [smfi_main], [AC_SUBST([MILTER_LIBS], [-lmilter])],
  [AC_MSG_ERROR([libmilter is missing (Debian: libmilter-dev)])], [-pthread])

AC_ARG_ENABLE([concepts],
  [AS_HELP_STRING([--disable-concepts], [leave out image concepts and the reading of documents])])
AM_CONDITIONAL([CONCEPTS], [test "$enable_concepts" != no])
AS_IF([test "$enable_concepts" != no], [
  PKG_CHECK_EXISTS([vips >= 8.13 lapacke libseccomp], [],
    [AC_MSG_ERROR([image concepts need libvips 8.13, LAPACKE and libseccomp; or use --disable-concepts])])
  AC_DEFINE([WF_WITH_CONCEPTS], [1], [Define if the helpers for image concepts are built.])
  PKG_CHECK_MODULES([VIPS], [vips])
  PKG_CHECK_MODULES([LAPACKE], [lapacke])
  PKG_CHECK_MODULES([SECCOMP], [libseccomp])])

dnl WF_DOCUMENT_LIBRARY(NAME, option, pkg-config module, what the decoder reads with it)
AC_DEFUN([WF_DOCUMENT_LIBRARY], [
  AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [do not read $4])])
  found=no
  AS_IF([test "$with_$2" != no && test "$enable_concepts" != no],
    [PKG_CHECK_MODULES([$1], [$3], [found=yes], [AC_MSG_WARN([without $3, $4 will not be read])])])
  AS_IF([test "$found" = yes], [AC_DEFINE([WF_WITH_$1], [1], [Define if the decoder reads $4.])],
    [test "$with_$2" = yes], [AC_MSG_ERROR([--with-$2 needs $3, and --enable-concepts])])
  AM_CONDITIONAL([$1], [test "$found" = yes])])
WF_DOCUMENT_LIBRARY([POPPLER], [poppler], [poppler-glib >= 0.82], [PDFs])
WF_DOCUMENT_LIBRARY([ICAL], [libical], [libical >= 3.0], [invitations])
WF_DOCUMENT_LIBRARY([YTNEF], [libytnef], [libytnef], [winmail.dat])
WF_DOCUMENT_LIBRARY([CRYPTO], [libcrypto], [libcrypto], [opaque signed mail])

AC_ARG_ENABLE([imap],
  [AS_HELP_STRING([--disable-imap], [leave out mail on IMAP servers, libetpan and GnuTLS])])
AM_CONDITIONAL([IMAP], [test "$enable_imap" != no])
AS_IF([test "$enable_imap" != no], [
  PKG_CHECK_EXISTS([libetpan >= 1.9.4 gnutls >= 3.6.3], [],
    [AC_MSG_ERROR([IMAP needs libetpan 1.9.4 and GnuTLS 3.6.3; or use --disable-imap])])
  dnl libetpan's own pkg-config file names linker options of the machine that built it.
  PKG_CHECK_MODULES([GNUTLS], [gnutls])])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat the compiler's warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
