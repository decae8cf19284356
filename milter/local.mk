sbin_PROGRAMS += milter/whyfolder-milter
milter_whyfolder_milter_LDADD = $(LDADD) $(MILTER_LIBS) $(SYSTEMD_LIBS)
milter_whyfolder_milter_SOURCES = milter/main.c milter/outcome.h
milter_whyfolder_milter_SOURCES += milter/budget.c milter/budget.h
milter_whyfolder_milter_SOURCES += milter/filter.c milter/filter.h
milter_whyfolder_milter_SOURCES += milter/incoming.c milter/incoming.h
milter_whyfolder_milter_SOURCES += milter/listener.c milter/listener.h
milter_whyfolder_milter_SOURCES += milter/log.c milter/log.h
milter_whyfolder_milter_SOURCES += milter/metrics.c milter/metrics.h
milter_whyfolder_milter_SOURCES += milter/own-socket.c milter/own-socket.h
milter_whyfolder_milter_SOURCES += milter/slow-callbacks.c milter/slow-callbacks.h
milter_whyfolder_milter_SOURCES += milter/sorter.c milter/sorter.h
milter_whyfolder_milter_SOURCES += milter/watchdog.c milter/watchdog.h

# A program looks for its helpers beside itself, so this lets the milter run from the build tree.
if CONCEPTS
noinst_DATA = milter/whyfolder-decoder
CLEANFILES += milter/whyfolder-decoder
milter/whyfolder-decoder:
	$(AM_V_GEN)$(MKDIR_P) milter && ln -sf ../tools/whyfolder-decoder $@
endif
