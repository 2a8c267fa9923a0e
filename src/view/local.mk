# The interactive roofline.
