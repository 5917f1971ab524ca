"""The joint captioner of Chen, Jin and Hauptmann (2019), and their Algorithm 1."""
