"""Times Accel, stock ITK and the GPU peers in one run, and writes the tables of the manual."""
