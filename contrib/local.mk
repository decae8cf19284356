EXTRA_DIST += contrib/build contrib/install-packages contrib/packages
EXTRA_DIST += contrib/sample
EXTRA_DIST += contrib/milter_client.py
