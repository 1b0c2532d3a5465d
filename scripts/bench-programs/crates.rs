use ac_library::ModInt998244353;
use itertools::Itertools;
use proconio::{fastout, input};

#[fastout]
fn main() {
    input! { terms: [u32; 2] }
    let terms = terms.into_iter().sorted().map(ModInt998244353::new);
    println!("{}", terms.sum::<ModInt998244353>());
}
