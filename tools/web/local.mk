AM_CPPFLAGS += $(WEB_CFLAGS)

# What reads a visitor's bytes or writes them back, for the unit tests and the fuzzer too.
noinst_LIBRARIES += tools/libweb.a
tools_libweb_a_SOURCES = tools/web/limits.h
tools_libweb_a_SOURCES += tools/web/form.c tools/web/form.h
tools_libweb_a_SOURCES += tools/web/secret.c tools/web/secret.h
tools_libweb_a_SOURCES += tools/web/sessions.c tools/web/sessions.h
tools_libweb_a_SOURCES += tools/web/template.c tools/web/template.h
tools_libweb_a_SOURCES += tools/web/throttle.c tools/web/throttle.h

pkglibexec_PROGRAMS += tools/whyfolder-web
tools_whyfolder_web_SOURCES = tools/web/main.c tools/web/pages.h
tools_whyfolder_web_SOURCES += tools/web/change.c tools/web/change.h
tools_whyfolder_web_SOURCES += tools/web/chart.c tools/web/chart.h
tools_whyfolder_web_SOURCES += tools/web/feedback.c tools/web/feedback.h
tools_whyfolder_web_SOURCES += tools/web/folder-field.c
tools_whyfolder_web_SOURCES += tools/web/page-workers.c tools/web/page-workers.h
tools_whyfolder_web_SOURCES += tools/web/jobs.c tools/web/jobs.h
tools_whyfolder_web_SOURCES += tools/web/login.c tools/web/login.h
tools_whyfolder_web_SOURCES += tools/web/imap.c tools/web/imap.h
tools_whyfolder_web_SOURCES += tools/web/mail.c tools/web/mail.h
tools_whyfolder_web_SOURCES += tools/web/notice.c tools/web/notice.h
tools_whyfolder_web_SOURCES += tools/web/options.c tools/web/options.h
tools_whyfolder_web_SOURCES += tools/web/posts.c tools/web/posts.h
tools_whyfolder_web_SOURCES += tools/web/preview.c tools/web/preview.h
tools_whyfolder_web_SOURCES += tools/web/problem.c tools/web/problem.h
tools_whyfolder_web_SOURCES += tools/web/router.c tools/web/router.h
tools_whyfolder_web_SOURCES += tools/web/server.c tools/web/server.h
tools_whyfolder_web_SOURCES += tools/web/site.c tools/web/site.h
tools_whyfolder_web_SOURCES += tools/web/view.c tools/web/view.h
tools_whyfolder_web_SOURCES += tools/web/request.c tools/web/request.h
tools_whyfolder_web_SOURCES += tools/web/watchdog.c tools/web/watchdog.h
tools_whyfolder_web_SOURCES += tools/web/why.c tools/web/why.h
tools_whyfolder_web_SOURCES += tools/web/keyword-actions.c
tools_whyfolder_web_SOURCES += tools/web/rule-actions.c
tools_whyfolder_web_SOURCES += tools/web/sort-actions.c
tools_whyfolder_web_SOURCES += tools/web/pages/folder.c
tools_whyfolder_web_SOURCES += tools/web/pages/folders.c
tools_whyfolder_web_SOURCES += tools/web/pages/history.c
tools_whyfolder_web_SOURCES += tools/web/pages/inbox.c
tools_whyfolder_web_SOURCES += tools/web/pages/message.c
tools_whyfolder_web_SOURCES += tools/web/pages/recent.c
tools_whyfolder_web_SOURCES += tools/web/pages/start.c tools/web/pages/habits.c
tools_whyfolder_web_SOURCES += tools/web/pages/trend.c
nodist_tools_whyfolder_web_SOURCES = tools/web/files.c
tools_whyfolder_web_LDADD = tools/libweb.a tools/libcommand.a
if CONCEPTS
tools_whyfolder_web_SOURCES += tools/web/concept-actions.c
tools_whyfolder_web_SOURCES += tools/web/pictures.c tools/web/pictures.h
tools_whyfolder_web_SOURCES += tools/web/pages/concept.c
tools_whyfolder_web_SOURCES += tools/web/pages/concepts.c
tools_whyfolder_web_LDADD += $(TEACHING_LIBS) $(WEB_LIBS)
else
tools_whyfolder_web_LDADD += $(LDADD) $(WEB_LIBS)
endif

# The templates and static files that files.xml lists are compiled in.
tools/web/files.c: tools/web/files.xml $(srcdir)/tools/web/static/* $(srcdir)/tools/web/templates/*
	$(AM_V_GEN)$(MKDIR_P) tools/web && $(GLIB_COMPILE_RESOURCES) --generate-source --internal \
	    --sourcedir='$(srcdir)/tools/web' --target=$@ '$(srcdir)/tools/web/files.xml'
CLEANFILES += tools/web/files.c
EXTRA_DIST += tools/web/README.md tools/web/files.xml tools/web/static tools/web/templates
