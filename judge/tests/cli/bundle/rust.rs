//! Rust modules and included files.

use super::{bundled, project};

#[test]
fn nested_modules_are_found_where_rustc_looks() {
    let main = r#"
mod flat;
mod deep;
#[path = "other place/é.rs"]
mod moved;
mod inline { pub mod leaf; }
mod r#match;
mod unwanted;
fn main() {
    print!("{}{}{}", flat::leaf::N, flat::beside::N, flat::inner::below::N);
    println!("{}{}{}{}", deep::leaf::N, moved::leaf::N, inline::leaf::N, r#match::N);
}"#;
    let flat = r#"
pub mod leaf;
#[path = "beside.rs"] pub mod beside;
pub mod inner { #[path = "x.rs"] pub mod below; }"#;
    let files = [
        ("main.rs", main),
        ("flat.rs", flat),
        ("leaf.rs", "pub const N: u8 = 0;"),
        ("flat/leaf.rs", "pub const N: u8 = 1;"),
        ("beside.rs", "pub const N: u8 = 2;"),
        ("flat/inner/x.rs", "pub const N: u8 = 3;"),
        ("deep/mod.rs", "pub mod leaf;"),
        ("deep/leaf.rs", "pub const N: u8 = 4;"),
        ("other place/é.rs", "pub mod leaf;"),
        ("other place/leaf.rs", "pub const N: u8 = 5;"),
        ("inline/leaf.rs", "pub const N: u8 = 6; // no last newline"),
        ("match.rs", "pub const N: u8 = 7;"),
        ("unwanted.rs", ""),
    ];
    bundled(&files, "1234567");
}

#[test]
fn comments_and_strings_survive_and_are_not_code() {
    let main = r##"
// mod ghost;
mod text; /* mod ghost; é */
fn main() { println!("{} {:?}", "mod ghost;", text::TWO_LINES); }"##;
    let text =
        "\u{feff}//! Ünïcode.\r\n\r\n// Why.\r\npub const TWO_LINES: &str = \"a\r\n b\";\r\n";
    let files = [("main.rs", main), ("text.rs", text), ("ghost.rs", "unwanted")];
    let bundle = bundled(&files, r#"mod ghost; "a\n b""#);
    assert!(bundle.contains("mod text {\n//! Ünïcode.\n\n// Why.\n"), "{bundle}");
}

#[test]
fn included_items_expressions_text_and_bytes_are_pasted() {
    let main = r#"
#![doc = include_str!("readme.md")]
include!("lib/items.rs");
#[cfg(windows)]
include!("lib/windows.rs");
fn main() {
    let bytes: &[u8; 3] = std::include_bytes!(concat!("lib/", "data.txt"));
    println!("{} {:?} {:?}", 2 * include!("lib/sum.rs") + near::N, TEXT, bytes);
}"#;
    let files = [
        ("main.rs", main),
        ("readme.md", "unwanted"),
        ("lib/items.rs", "mod near; const TEXT: &str = include_str!(\"data.txt\");"),
        ("lib/windows.rs", "fn one() {} const TEXT: u8 = 0;"),
        ("lib/near.rs", "pub const N: u8 = 10;"),
        ("lib/sum.rs", "1 + 2 // three"),
        ("lib/data.txt", "\"\r\n"),
    ];
    bundled(&files, r#"16 "\"\r\n" [34, 13, 10]"#);
}

#[test]
fn tests_are_dropped_in_every_form() {
    let main = r#"
mod a;
mod whole_file;
#[cfg(test)] mod unwanted_and_missing;
#[cfg(all(test, unix))] use std::fmt as unwanted;
#[cfg(not(test))] const N: u8 = 1;
#[test] fn unwanted() {}
fn main() { println!("{}", N + a::A.get()); }"#;
    let a = r#"
pub struct A;
impl A {
    pub fn get(&self) -> u8 { 2 }
    #[cfg(test)] fn unwanted() {}
}
/// The unwanted tests.
#[cfg(test)]
mod tests { #[test] fn it_works() {} }"#;
    let whole_file = "#![cfg(test)]\n#[no_mangle] fn unwanted() {}";
    bundled(&[("main.rs", main), ("a.rs", a), ("whole_file.rs", whole_file)], "3");
}

#[test]
fn modules_that_are_used_without_being_named_stay() {
    let main = r#"
#[macro_use] mod lib;
use lib::{prelude::*, Unwanted};
fn main() {
    let mut out = std::io::stdout();
    writeln!(out, "{} {} {} {LIMIT} {}", 4.twice(), Point(1), made(), shout!()).unwrap();
    writeln!(out, "{}", Point(2).size()).unwrap();
}"#;
    let lib = r#"
#[macro_use] mod macros { macro_rules! shout { () => { $crate::lib::words::loud() } } }
pub mod words { pub fn loud() -> &'static str { "hey" } }
mod twice { pub trait Twice { fn twice(self) -> i32; } }
mod twice_impl { impl super::twice::Twice for i32 { fn twice(self) -> i32 { 2 * self } } }
mod point { pub struct Point(pub i32); }
mod sizes {
    macro_rules! sized { ($t:ty) => { impl $t { pub fn size(&self) -> i32 { self.0 } } } }
    sized!(super::point::Point);
}
mod show {
    use std::fmt::*;
    impl Display for super::point::Point { fn fmt(&self, f: &mut Formatter) -> Result { write!(f, "p") } }
}
mod generated { macro_rules! make { ($n:ident) => { pub fn $n() -> u8 { 5 } } } make!(made); }
mod limits { pub const LIMIT: u8 = 9; }
mod standard { pub use std::io::Write; }
pub mod unwanted {
    pub struct Unwanted;
    pub trait Thrice { fn thrice(self); }
    impl super::twice::Twice for Unwanted { fn twice(self) -> i32 { 0 } }
}
pub use self::unwanted::Unwanted;
pub mod prelude {
    pub use super::{generated::*, limits::*, point::Point, standard::*, twice::Twice as _};
    pub use super::{unwanted::{self, Thrice}, unwanted::*};
}"#;
    bundled(&[("main.rs", main), ("lib.rs", lib)], "8 p 5 9 hey\n2");
}

#[test]
fn a_name_of_the_solutions_own_does_not_keep_its_namesake() {
    let main = r#"
mod lib {
    pub mod a { pub fn solve() -> u8 { 1 } }
    pub mod unwanted { pub fn solve() {} pub struct Edge; }
    pub use self::unwanted::Edge;
}
use lib::*;
struct Edge(u8);
fn main() { println!("{}", Edge(a::solve()).0); }"#;
    bundled(&[("main.rs", main)], "1");
}

#[test]
fn a_licence_notice_outlives_the_item_that_it_documents() {
    let lib = "/// Copyright 2020 Example, MIT\npub mod unwanted {}\npub fn one() -> u8 { 1 }";
    let main = "mod lib; fn main() { println!(\"{}\", lib::one()); }";
    let bundle = bundled(&[("main.rs", main), ("lib.rs", lib)], "1");
    assert!(bundle.contains("\n// Copyright 2020 Example, MIT\n"), "{bundle}");
}

#[test]
fn code_too_deep_to_parse_is_refused_and_long_tables_are_not() {
    let dir = project(&[], "7");
    let deep =
        |open: &str, close: &str| format!("{}3{}", open.repeat(50_000), close.repeat(50_000));
    for code in
        [deep("(", ")"), deep("-", ""), deep("", "+1"), deep("||", ""), deep("if a {} else ", "")]
    {
        // The compiler skips this quickly, so the refusal is the bundler's own.
        dir.file("a.rs", "#[cfg(unset)] mod deep;\nfn main() {}");
        dir.file("deep.rs", format!("\nfn f() {{ {code} }}"));
        dir.judge("bundle a.rs -d tests").exits(2).says("deep.rs:2: this is nested too deeply");
    }
    let table = format!("const T: [i32; 30000] = [{}];", "-1 + (8),".repeat(30_000));
    dir.file("a.rs", "#[cfg(unset)] mod deep;\nfn main() { print!(\"7\") }").file("deep.rs", table);
    dir.judge("bundle a.rs -d tests").exits(0);
}

#[test]
fn imports_too_tangled_to_follow_are_all_kept() {
    let link = |n| format!("mod m{n} {{ pub use super::m{}::x; }}\n", n + 1);
    let chain = String::from_iter((0..250).map(link)) + "mod m250 { pub fn x() {} }";
    // Switched off, because rustc takes minutes for it too.
    let main = format!("#[cfg(unset)] mod chain {{ {chain} }}\nfn main() {{}}");
    project(&[("a.rs", &main)], "").judge("bundle a.rs -d tests").exits(0).prints("mod chain");
}
