//! Cases as people have saved them.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::symlink;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::kit::Dir;

/// With a solution that prints how many bytes it was given.
fn counting() -> Dir {
    let dir = Dir::new();
    dir.script("sol", "echo $(wc -c)");
    dir
}

fn zip(dir: &Dir, name: &str, files: &[(&str, &str)]) {
    let mut archive = ZipWriter::new(File::create(dir.path(name)).unwrap());
    for (name, contents) in files {
        match contents.strip_prefix("-> ") {
            Some(target) => {
                archive.add_symlink(name, target, SimpleFileOptions::default()).unwrap()
            }
            None => {
                archive.start_file(name, SimpleFileOptions::default()).unwrap();
                archive.write_all(contents.as_bytes()).unwrap();
            }
        }
    }
    archive.finish().unwrap();
}

#[test]
fn every_layout_works_in_a_folder_and_in_a_zip() {
    for (input, answer, name) in [
        ("a.in", "a.out", "a"),
        ("A.IN", "a.Ans.txt", "A"),
        ("01", "01.a", "01"),
        ("in/x.txt", "out/x.txt", "x"),
        ("test_in/x", "test_out/x", "x"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("in1.txt", "ans1.txt", "1"),
        ("sum_input1.txt", "sum_output1.txt", "sum_1"),
        ("01/SUM.INP", "01/SUM.OUT", "01/SUM"),
        ("sum.in.1a", "sum.out.1a", "sum.1a"),
        ("sampleInput.txt", "sampleOutput.txt", "sample"),
        ("input.txt", "expected_output.txt", "input"),
    ] {
        let dir = counting();
        let litter = format!("__MACOSX/{input}");
        let files = [
            (input, "abc\n"),
            ("input.cpp", ""),
            ("output.cpp", ""),
            (answer, "4\n"),
            (".DS_Store", ""),
            (&litter, ""),
            ("._a.in", ""),
            ("README.md", ""),
        ];
        files.iter().for_each(|(name, contents)| _ = dir.file(&format!("stored/{name}"), contents));
        zip(&dir, "stored.zip", &files);
        for place in ["stored", "stored.zip"] {
            assert_eq!(
                dir.judge(&format!("./sol -d {place} --json")).gets("AC").cases("name"),
                [name]
            );
        }
    }
}

#[test]
fn encodings_and_line_ends_give_the_result_of_the_clean_file() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let savings: [&dyn Fn(&str) -> _; 7] = [
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| text.trim_end().into(),
        &|text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
        &|text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        &|text| utf16(text, u16::to_le_bytes),
    ];
    let dir = counting();
    for (index, save) in savings.iter().enumerate() {
        dir.case(&format!("small{index}"), save("a b\nc\n"), save("6\n"));
        dir.case(&format!("large{index}"), save(&"abcd\n".repeat(250_000)), save("1250000\n"));
    }
    dir.judge("./sol --checker exact --json").gets("AC");
}

#[test]
fn two_possible_pairings_are_both_named() {
    counting()
        .case("t/1", "", "0")
        .file("t/1.ans", "1")
        .judge("./sol -d t")
        .exits(2)
        .says("t/1.ans")
        .says("t/1.out");
    counting()
        .case("t/1", "", "0")
        .file("t/1.in.txt", "")
        .judge("./sol -d t")
        .exits(2)
        .says("t/1.in.txt");
}

#[test]
fn an_answer_without_an_input_and_no_cases_at_all_are_errors() {
    counting()
        .case("t/1", "", "0")
        .file("t/2.out", "")
        .judge("./sol -d t")
        .exits(2)
        .says("t/2.out is an answer with no input");
    counting().judge("./sol").exits(2).says("has no cases").says("1.in");
    counting().judge("./sol -d nowhere").exits(2).says("nowhere");
}

#[test]
fn cases_are_found_beside_the_source_and_in_the_usual_folders() {
    let names = |dir: &Dir| dir.judge("./sol --json").gets("AC").cases("name");
    assert_eq!(names(counting().case("Samples/1", "", "0")), ["1"]);
    assert_eq!(names(counting().case("1", "", "0").case("tests/1", "", "0")), ["1", "tests/1"]);
    assert_eq!(
        names(counting().case("sol", "", "0").case("2", "", "0").case("01/x", "", "0")),
        ["01/x", "2", "sol"]
    );
    assert_eq!(names(counting().case("sol1", "", "0").case("other1", "", "9")), ["sol1"]);
    assert_eq!(
        names(counting().case("tests/sol/1", "", "0").case("tests/other/1", "", "9")),
        ["1"]
    );
    assert_eq!(
        names(counting().case("1", "", "0").file("a.out", b"\x7fELF").file("output.txt", "")),
        ["1"]
    );
}

#[test]
fn globs_and_groups_select_cases() {
    let dir = counting();
    ["big/1", "big/2", "s[1]", "s2"]
        .iter()
        .for_each(|name| _ = dir.case(&format!("tests/{name}"), "", "0"));
    assert_eq!(
        dir.judge("./sol --json --case big --case 's[1]'").cases("name"),
        ["big/1", "big/2", "s[1]"]
    );
    assert_eq!(dir.judge("./sol --json --case '*2'").cases("name"), ["big/2", "s2"]);
    dir.judge("./sol --case big/3").exits(2).says("no case that matches `big/3`");
}

#[test]
fn hostile_zips_are_refused_by_name() {
    let dir = counting();
    for (name, contents) in [
        ("../up.in", ""),
        ("/root.in", ""),
        (r"..\up.in", ""),
        ("1.in", "-> /etc/passwd"),
        ("1.in", "-> ../../x"),
    ] {
        zip(&dir, "bad.zip", &[("1.out", ""), (name, contents)]);
        dir.judge("./sol -d bad.zip")
            .exits(2)
            .says("outside its folder")
            .says(&name.replace('\\', "/"));
    }
    dir.file("bad.zip", "PK").judge("./sol -d bad.zip").exits(2).says("bad.zip").says("no zip");
}

#[test]
fn a_zip_that_unpacks_past_the_limit_is_refused_before_it_does() {
    let dir = counting();
    zip(&dir, "bomb.zip", &[("1.in", "x"), ("2.in", "x")]);
    let mut bytes = std::fs::read(dir.path("bomb.zip")).unwrap();
    // Each entry of the central directory now declares 3 GB.
    for entry in memchr::memmem::find_iter(&bytes.clone(), b"PK\x01\x02") {
        bytes[entry + 24..entry + 28].copy_from_slice(&(3u32 << 30).to_le_bytes());
    }
    dir.file("bomb.zip", bytes)
        .judge("./sol -d bomb.zip")
        .exits(2)
        .says("2.in")
        .says("more than 4096 MB");
}

#[test]
fn a_zip_with_two_entries_of_one_name_is_refused() {
    let dir = counting();
    zip(&dir, "t.zip", &[("1.in", ""), ("1.out", "0"), ("2.out", "1")]);
    let mut bytes = std::fs::read(dir.path("t.zip")).unwrap();
    memchr::memmem::find_iter(&bytes.clone(), b"2.out").for_each(|at| bytes[at] = b'1');
    dir.file("t.zip", bytes).judge("./sol -d t.zip").exits(2).says("holds 1.out twice");
}

#[test]
fn a_zip_in_another_compression_says_what_to_do() {
    let dir = counting();
    zip(&dir, "t.zip", &[("1.in", "")]);
    let mut bytes = std::fs::read(dir.path("t.zip")).unwrap();
    let (method, bzip2) = (memchr::memmem::find(&bytes, b"PK\x01\x02").unwrap() + 10, 12);
    bytes[method] = bzip2;
    dir.file("t.zip", bytes).judge("./sol -d t.zip").exits(2).says("unzip it yourself");
}

#[test]
fn a_changed_zip_is_unpacked_again() {
    let dir = counting();
    zip(&dir, "t.zip", &[("top/1.in", ""), ("top/1.out", "0")]);
    assert_eq!(dir.judge("./sol -d t.zip --json").gets("AC").cases("name"), ["1"]);
    zip(&dir, "t.zip", &[("top/1.in", ""), ("top/1.out", "1")]);
    dir.judge("./sol -d t.zip --json").gets("WA");
}

#[test]
fn loops_broken_links_and_pipes_are_refused_by_name() {
    let dir = counting();
    dir.case("a/1", "", "0").case("b/1", "", "0").case("c/1", "", "0");
    symlink(".", dir.path("a/again")).unwrap();
    symlink("gone", dir.path("b/2.in")).unwrap();
    assert!(
        std::process::Command::new("mkfifo").arg(dir.path("c/2.in")).status().unwrap().success()
    );
    dir.judge("./sol -d a").exits(2).says("a/again is a symlink loop");
    dir.judge("./sol -d b").exits(2).says("b/2.in is a broken link");
    dir.judge("./sol -d c").exits(2).says("c/2.in").says("not a regular file");
}
