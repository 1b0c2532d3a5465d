// pairs SEED SIZE: a generator for sum.cpp, as contestants write it.
#include <bits/stdc++.h>
using namespace std;

int main(int count, char **arguments) {
    if (count != 3) return 1;
    mt19937 random(stoul(arguments[1]));
    cout << random() % 1000 << ' ' << random() % (1000 * stoul(arguments[2])) << '\n';
}
