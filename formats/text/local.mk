# The text form.
