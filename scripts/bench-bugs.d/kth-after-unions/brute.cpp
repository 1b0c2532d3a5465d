#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
    int n, q;
    std::scanf("%d %d", &n, &q);
    std::vector<int> component(n + 1);
    std::iota(component.begin(), component.end(), 0);
    while (q--) {
        int kind, a, b;
        std::scanf("%d %d %d", &kind, &a, &b);
        if (kind == 1) {
            std::replace(component.begin(), component.end(), +component[b], +component[a]);
            continue;
        }
        int v = n;
        while (v > 0 && (component[v] != component[a] || --b > 0)) v--;
        std::printf("%d\n", v > 0 ? v : -1);
    }
}
