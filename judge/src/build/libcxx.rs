//! `bits/stdc++.h` is GCC's, and most solutions begin with it. Clang's own library, which macOS
//! has, gets one of ours.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::template::word;

const HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat \
    charconv chrono cinttypes climits clocale cmath compare complex concepts condition_variable \
    coroutine csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype \
    deque exception expected filesystem flat_map flat_set format forward_list fstream functional \
    future generator initializer_list iomanip ios iosfwd iostream istream iterator limits list \
    locale map mdspan memory memory_resource mutex new numbers numeric optional ostream print queue \
    random ranges ratio regex set source_location span sstream stack stdexcept streambuf string \
    string_view system_error thread tuple type_traits typeindex typeinfo unordered_map \
    unordered_set utility valarray variant vector version";

/// Two of GCC's own functions that contestants use. libc++ may have a `__gcd` that refuses signed
/// numbers, so ours goes by another name.
const EXTENSIONS: &str = "namespace std {
template <class T> constexpr T __gcd_of_gcc(T a, T b) { return b == 0 ? a : __gcd_of_gcc<T>(b, a % b); }
template <class T> constexpr T __lg(T n) { return 63 - __builtin_clzll(n); }
}
#define __gcd __gcd_of_gcc
";

/// Writes the header into a build's `folder`. With the flag that it returns, the compiler looks
/// there last, so a real one still wins.
pub fn supply_header(folder: &Path) -> Result<String> {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let includes: String = HEADERS.split(' ').map(include).collect();
    let home = folder.join("include");
    fs::create_dir_all(home.join("bits"))?;
    fs::write(home.join("bits/stdc++.h"), format!("#pragma once\n{includes}{EXTENSIONS}"))?;
    Ok(format!("-idirafter{}", word(&home)?))
}
