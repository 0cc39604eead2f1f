"""Shader text in, shader text out. No GL, no devices."""
