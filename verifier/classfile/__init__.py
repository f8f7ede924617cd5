"""The class file format: reading with its format checks (JVMS 4.8), decoding code, and writing."""
