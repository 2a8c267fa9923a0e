# The writer of Chrome's JSON.
