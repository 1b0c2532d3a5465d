# Join two components, or print the k-th largest vertex in the component of v, and -1 if there is none.
n, q in 1..2e5
repeat q:
    either 1, u, v in 1..n
    or 2, v in 1..n, k in 1..10
