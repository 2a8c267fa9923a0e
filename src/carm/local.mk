# The cache-aware roofline model.
