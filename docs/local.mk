# Guides, installed with the program.
