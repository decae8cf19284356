dist_man_MANS += man/whyfolder-terms.7
dist_man_MANS += man/whyfolder.1 man/whyfolder-dump.5
dist_man_MANS += man/whyfolder-milter.8 man/whyfolder.conf.5 man/whyfolder-headers.7
dist_man_MANS += man/whyfolder-concept.1
dist_man_MANS += man/whyfolder-users.8
dist_man_MANS += man/whyfolder-deploy.7
dist_man_MANS += man/whyfolder-web.1
dist_man_MANS += man/whyfolder-learning.7
