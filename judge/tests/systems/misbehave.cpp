// Does what its input names. Whatever misbehaves ends by itself.
#include <cassert>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <thread>
#include <vector>
using namespace std;

const auto deadline = chrono::steady_clock::now() + chrono::seconds(90);
volatile char untouched[1 << 30];

bool may_go_on() { return chrono::steady_clock::now() < deadline; }

int descend(int depth) {
    volatile char pad[16];
    pad[0] = 0;
    return depth ? descend(depth - 1) + pad[0] : 0;
}

int main() {
    string word;
    volatile int zero = 0;
    cin >> word;
    if (word == "wrong") cout << "not ";
    if (word == "array") untouched[1 << 20] = 1;
    if (word == "deep") descend(1000000);
    if (word == "noise") cerr << string(1 << 20, 'x');
    if (word == "loop") while (may_go_on()) {}
    if (word == "sleep") this_thread::sleep_until(deadline);
    if (word == "flood") for (string line(1 << 16, 'x'); may_go_on();) cout << line;
    if (word == "grow") {
        for (int i = 0; i < 400 << 20; i += 4096) untouched[i] = 1;
        this_thread::sleep_until(deadline);
    }
    cout << "ok" << endl;
    if (word == "endless") descend(-1);
    if (word == "null") *(volatile int *)(size_t)zero = 1;
    if (word == "divide") zero = word.size() / zero;
    if (word == "throw") vector<int>().at(1);
    assert(word != "assert");
    if (word == "status") return 0xC00000FD;  // What Windows makes of a stack overflow.
    return word == "exit" ? 7 : 0;
}
