"""The measurements behind `make bench`: a module for each, with `measure(bench)`."""
