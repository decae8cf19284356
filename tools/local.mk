# What whyfolder shares with its helper programs.
noinst_LIBRARIES += tools/libcommand.a
tools_libcommand_a_SOURCES = tools/command.h tools/call.c tools/dispatch.c
tools_libcommand_a_SOURCES += tools/dry-run.c tools/dry-run.h
tools_libcommand_a_SOURCES += tools/flush.c tools/flush.h
tools_libcommand_a_SOURCES += tools/help.c tools/help.h
tools_libcommand_a_SOURCES += tools/figures.c tools/figures.h
tools_libcommand_a_SOURCES += tools/paste.c tools/paste.h
tools_libcommand_a_SOURCES += tools/input.c tools/input.h
tools_libcommand_a_SOURCES += tools/output.c tools/output.h
include tools/report/local.mk

pkglibexec_PROGRAMS += tools/whyfolder-spool
tools_whyfolder_spool_SOURCES = tools/spool.c

bin_PROGRAMS += tools/whyfolder-self
tools_whyfolder_self_SOURCES = tools/self.c
tools_whyfolder_self_LDADD = tools/libcommand.a $(LDADD)

bin_PROGRAMS += tools/whyfolder
tools_whyfolder_LDADD = tools/libcommand.a $(LDADD)
tools_whyfolder_SOURCES = tools/main.c tools/commands.h
tools_whyfolder_SOURCES += tools/delivery.c tools/delivery.h
tools_whyfolder_SOURCES += tools/each-user.c tools/each-user.h
tools_whyfolder_SOURCES += tools/commands/backup.c
tools_whyfolder_SOURCES += tools/commands/sort.c
tools_whyfolder_SOURCES += tools/commands/upkeep.c
tools_whyfolder_SOURCES += tools/commands/users.c
tools_whyfolder_SOURCES += tools/commands/classify.c
tools_whyfolder_SOURCES += tools/commands/concept.c
tools_whyfolder_SOURCES += tools/commands/cotrain.c
tools_whyfolder_SOURCES += tools/commands/doctor.c tools/doctor/checks.c tools/doctor/checks.h
tools_whyfolder_SOURCES += tools/doctor/dovecot.c tools/doctor/dovecot.h tools/doctor/sieve.c
tools_whyfolder_SOURCES += tools/doctor/milter.c tools/doctor/probe.c tools/doctor/probe.h
tools_whyfolder_SOURCES += tools/doctor/postfix.c tools/doctor/sendmail.c tools/doctor/stores.c
tools_whyfolder_SOURCES += tools/doctor/users.c
tools_whyfolder_SOURCES += tools/commands/dump.c
tools_whyfolder_SOURCES += tools/commands/folders.c
tools_whyfolder_SOURCES += tools/commands/where.c
tools_whyfolder_SOURCES += tools/commands/filing.c
tools_whyfolder_SOURCES += tools/commands/filter.c
tools_whyfolder_SOURCES += tools/commands/forget.c
tools_whyfolder_SOURCES += tools/commands/group.c
tools_whyfolder_SOURCES += tools/commands/history.c
tools_whyfolder_SOURCES += tools/commands/import.c
tools_whyfolder_SOURCES += tools/commands/inspect.c
tools_whyfolder_SOURCES += tools/commands/keyword.c
tools_whyfolder_SOURCES += tools/commands/learn.c
tools_whyfolder_SOURCES += tools/commands/method.c
tools_whyfolder_SOURCES += tools/commands/rebuild.c
tools_whyfolder_SOURCES += tools/commands/recent.c tools/commands/trend.c
tools_whyfolder_SOURCES += tools/commands/evaluate.c
tools_whyfolder_SOURCES += tools/commands/explain.c tools/highlight.c tools/highlight.h
tools_whyfolder_SOURCES += tools/commands/rule.c
tools_whyfolder_SOURCES += tools/commands/set.c
tools_whyfolder_SOURCES += tools/commands/stamp.c
tools_whyfolder_SOURCES += tools/commands/status.c
tools_whyfolder_SOURCES += tools/commands/web.c
