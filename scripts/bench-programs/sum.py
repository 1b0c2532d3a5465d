"""The tiny solution."""

print(sum(map(int, input().split())))
