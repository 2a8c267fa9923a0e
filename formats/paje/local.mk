# Pajé: its descriptions and its writer.
