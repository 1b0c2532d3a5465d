"""pairs SEED SIZE: a generator for sum.py."""

import random
import sys

random.seed(sys.argv[1])
print(random.randrange(1000), random.randrange(1000 * int(sys.argv[2])))
