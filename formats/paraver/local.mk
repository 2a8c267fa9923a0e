# Paraver: its description and its writer.
