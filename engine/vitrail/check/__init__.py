"""The workings of `vitrail check`: load and draw each file where it can do no harm."""
