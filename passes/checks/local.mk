# Descriptors and metadata against the code.
