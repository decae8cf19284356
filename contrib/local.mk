EXTRA_DIST += contrib/build contrib/install-packages contrib/packages
EXTRA_DIST += contrib/sample
EXTRA_DIST += contrib/milter_client.py
EXTRA_DIST += contrib/dovecot contrib/postfix contrib/sendmail contrib/whyfolder.conf
EXTRA_DIST += contrib/demo contrib/tour.py
EXTRA_DIST += contrib/sudo contrib/systemd
