// Bug: the lists are cut to ten before they are sorted, but only once they hold more than sixteen.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <vector>

int main() {
    int n, q;
    std::scanf("%d %d", &n, &q);
    std::vector<int> leader(n + 1);
    std::vector<std::vector<int>> largest(n + 1);
    for (int v = 1; v <= n; v++) leader[v] = v, largest[v] = {v};
    auto find = [&](int v) {
        while (leader[v] != v) v = leader[v] = leader[leader[v]];
        return v;
    };
    while (q--) {
        int kind, a, b;
        std::scanf("%d %d %d", &kind, &a, &b);
        auto& list = largest[a = find(a)];
        if (kind == 2) {
            std::printf("%d\n", b <= (int)list.size() ? list[b - 1] : -1);
        } else if (a != (b = find(b))) {
            leader[b] = a;
            list.insert(list.end(), largest[b].begin(), largest[b].end());
            if (list.size() > 16) list.resize(10);
            std::sort(list.begin(), list.end(), std::greater<>());
            if (list.size() > 10) list.resize(10);
        }
    }
}
