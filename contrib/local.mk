EXTRA_DIST += contrib/build contrib/install-packages contrib/packages
EXTRA_DIST += contrib/sample
EXTRA_DIST += contrib/milter_client.py
EXTRA_DIST += contrib/dovecot contrib/postfix contrib/sendmail contrib/whyfolder.conf
EXTRA_DIST += contrib/demo contrib/tour.py
EXTRA_DIST += contrib/sudo contrib/systemd
EXTRA_DIST += contrib/bash contrib/debian contrib/maildrop contrib/mutt contrib/procmail

# For the administrator to copy or include; whyfolder-deploy(7) says how.
SHIPPED = dovecot maildrop mutt nginx postfix procmail sendmail sudo

pkgdata_DATA = contrib/whyfolder.conf
completiondir = $(datadir)/bash-completion/completions
completion_DATA = contrib/bash/whyfolder
systemdunitdir = $(prefix)/lib/systemd/system
systemdunit_DATA = contrib/systemd/whyfolder-milter.service
systemdunit_DATA += contrib/systemd/whyfolder-web.service
systemdunit_DATA += contrib/systemd/whyfolder-import.service contrib/systemd/whyfolder-import.timer
systemduserunitdir = $(prefix)/lib/systemd/user
systemduserunit_DATA = contrib/systemd/whyfolder-watch.service

install-data-local:
	for name in $(SHIPPED); do \
	    $(MKDIR_P) '$(DESTDIR)$(pkgdatadir)'/$$name || exit; \
	    for file in '$(srcdir)'/contrib/$$name/*; do \
	        if test -x "$$file"; then install='$(INSTALL_SCRIPT)'; else install='$(INSTALL_DATA)'; fi; \
	        $$install "$$file" '$(DESTDIR)$(pkgdatadir)'/$$name || exit; \
	    done; \
	done

uninstall-local:
	for name in $(SHIPPED); do rm -rf '$(DESTDIR)$(pkgdatadir)'/$$name; done
EXTRA_DIST += contrib/drawings.py contrib/nginx contrib/screenshot.png contrib/web_tour.py
