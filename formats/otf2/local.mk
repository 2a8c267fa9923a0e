# OTF2: its description, its record library and its writer.
