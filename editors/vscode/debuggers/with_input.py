"""Runs `with_input.py INPUT SOURCE` as a shell would run `python SOURCE < INPUT`."""

import os
import runpy
import sys

input_file, source = sys.argv[1:]
os.dup2(os.open(input_file, os.O_RDONLY), 0)
# The stream that Python opened at its start may still take the descriptor for a console.
sys.stdin = os.fdopen(0, closefd=False)
sys.argv = [source]
sys.path[0] = os.path.dirname(source)
runpy.run_path(source, run_name="__main__")
