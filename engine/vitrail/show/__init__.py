"""The show as plain data, and every change to it. No GL, no devices."""
