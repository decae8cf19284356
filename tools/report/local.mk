EXTRA_DIST += tools/report/README.md

tools_libcommand_a_SOURCES += tools/report/concepts.c tools/report/concepts.h
tools_libcommand_a_SOURCES += tools/report/evaluation.c tools/report/evaluation.h
tools_libcommand_a_SOURCES += tools/report/explanation.c tools/report/explanation.h
tools_libcommand_a_SOURCES += tools/report/feedback.c tools/report/feedback.h
tools_libcommand_a_SOURCES += tools/report/figures.c tools/report/figures.h
tools_libcommand_a_SOURCES += tools/report/history.c tools/report/history.h
tools_libcommand_a_SOURCES += tools/report/impact.c tools/report/impact.h
tools_libcommand_a_SOURCES += tools/report/pool.c tools/report/pool.h
tools_libcommand_a_SOURCES += tools/report/preview.c tools/report/preview.h
tools_libcommand_a_SOURCES += tools/report/proposals.c tools/report/proposals.h
tools_libcommand_a_SOURCES += tools/report/recent.c tools/report/recent.h
tools_libcommand_a_SOURCES += tools/report/report.c tools/report/report.h
tools_libcommand_a_SOURCES += tools/report/sorted.c tools/report/sorted.h
tools_libcommand_a_SOURCES += tools/report/status.c tools/report/status.h
tools_libcommand_a_SOURCES += tools/report/summary.c tools/report/summary.h
tools_libcommand_a_SOURCES += tools/report/refiled.c tools/report/refiled.h
