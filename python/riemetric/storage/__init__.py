"""Model files. The C++ module reads and writes the format, from trees of plain values."""
