# What whyfolder shares with its helper programs.
noinst_LIBRARIES += tools/libcommand.a
tools_libcommand_a_SOURCES = tools/command.h tools/call.c tools/dispatch.c
tools_libcommand_a_SOURCES += tools/help.c tools/help.h
tools_libcommand_a_SOURCES += tools/figures.c tools/figures.h
tools_libcommand_a_SOURCES += tools/paste.c tools/paste.h
tools_libcommand_a_SOURCES += tools/input.c tools/input.h
tools_libcommand_a_SOURCES += tools/output.c tools/output.h

bin_PROGRAMS += tools/whyfolder
tools_whyfolder_LDADD = tools/libcommand.a $(LDADD)
tools_whyfolder_SOURCES = tools/main.c tools/commands.h
tools_whyfolder_SOURCES += tools/delivery.c tools/delivery.h
tools_whyfolder_SOURCES += tools/commands/classify.c
tools_whyfolder_SOURCES += tools/commands/concept.c
tools_whyfolder_SOURCES += tools/commands/dump.c
tools_whyfolder_SOURCES += tools/commands/filing.c
tools_whyfolder_SOURCES += tools/commands/filter.c
tools_whyfolder_SOURCES += tools/commands/forget.c
tools_whyfolder_SOURCES += tools/commands/history.c
tools_whyfolder_SOURCES += tools/commands/import.c
tools_whyfolder_SOURCES += tools/commands/inspect.c
tools_whyfolder_SOURCES += tools/commands/learn.c
tools_whyfolder_SOURCES += tools/commands/method.c
tools_whyfolder_SOURCES += tools/commands/rebuild.c
tools_whyfolder_SOURCES += tools/commands/recent.c tools/commands/trend.c
tools_whyfolder_SOURCES += tools/commands/set.c
tools_whyfolder_SOURCES += tools/commands/status.c
