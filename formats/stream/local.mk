# The native stream.
