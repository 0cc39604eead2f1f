"""Decoding and encoding of pictures, video and sound."""
