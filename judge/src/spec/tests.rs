use std::collections::HashSet;

use proptest::prelude::*;

use super::reduce::Oracle;
use super::{Constants, ENEMIES, LARGEST, Spec};

fn spec(source: &str) -> Spec {
    Spec::parse("s", source).unwrap()
}

fn generate(spec: &Spec, seed: u64, size: u64) -> String {
    String::from_utf8(spec.generate(seed, size).unwrap().input).unwrap()
}

fn numbers(input: &str) -> Vec<i64> {
    input.split_whitespace().filter_map(|token| token.parse().ok()).collect()
}

/// Fails the test on any candidate that breaks the spec.
struct Bug<'a, F>(&'a Spec, F);

impl<F: Fn(&str) -> bool> Oracle for Bug<'_, F> {
    fn fails(&mut self, input: &[u8]) -> bool {
        assert_eq!(self.0.check(input), Ok(()));
        self.1(std::str::from_utf8(input).unwrap())
    }

    fn is_spent(&self) -> bool {
        false
    }
}

fn shrink(spec: &Spec, input: &str, fails: impl Fn(&str) -> bool) -> String {
    assert!(spec.check(input.as_bytes()).is_ok() && fails(input));
    String::from_utf8(spec.shrink(input.as_bytes(), &mut Bug(spec, fails))).unwrap()
}

/// Statements that can follow `n in 1..30, m in 0..40`, alone or together. `@` makes names unique.
const STATEMENTS: &[&str] = &[
    "a@[n] in -1e18..1e18",
    "a@[n] in 1..50 sorted distinct",
    "a@[m] in 1..n descending",
    "a@[n] in -20..20 distinct where a@ != 0",
    "a@[1..n] in 0..9",
    "a@[n] in 0..1e9\nsum a@ <= 100",
    "p@[n] permutation",
    "k@ in 0..n, a@[k@] in 0..n-1 distinct",
    "x@ in -1.5..1e9, y@ in 0..n/2.0 decimals 2",
    "x@ in 1..1e9 where x@ % 1000 = 7",
    "s@[n] of \"a-z\", w@ in \"YES\" or \"NO\"",
    "s@[0..n] of \"()\" where len(s@) % 2 = 0",
    "g@[n][m] in 0..1",
    "g@[n][n+1] of \".#\" once \"ST\"",
    "tree(n)",
    "tree(n) from 0, w@ in 1..1e9",
    "tree(n) parents",
    "graph(n, m)",
    "graph(n, m) simple connected, w@ in -5..5",
    "graph(n, m) simple directed",
    "graph(n, m) directed acyclic",
    "graph(n, m) acyclic",
    "repeat m: l@, r@ in 1..n sorted",
    "repeat m: u@, v@ in 1..n distinct",
    "repeat n distinct: x@, y@ in 0..9",
    "repeat n as i@: a@[i@] in 0..99",
    "repeat 0..9: x@ in 1..n\n0",
    "repeat m:\n  either 1, i@ in 1..n\n  or \"ask\", l@ in 1..n, r@ in l@+1..n\n    \"\"",
    "t@ in 1..9\nrepeat t@:\n  k@ in 2..20\n  a@[k@] in 1..k@\nsum k@ <= 25",
    "multiset S@\na@[n] in 1..9 added to S@\nrepeat m:\n  either 1, x@ in 1..99 added to S@\n  or 2, x@ removed from S@\n  or 3, x@ in S@, k@ in 1..len(S@)",
    "set E@\nrepeat m:\n  either \"+\", u@, v@ in 0..n sorted distinct added to E@\n  or \"-\", u@, v@ removed from E@\n  or \"?\"\n  at least one \"?\"",
    "set W@\nrepeat m:\n  either 1, s@[1..3] of \"a-z\" added to W@\n  or 2, s@ removed from W@",
    "multiset Q@\nrepeat m:\n  either 1, x@ in 1..n added to Q@\n  or 2\n    remove one from Q@\n  or 3 where len(Q@) > 0\n  at least one 1 or 3",
];

fn any_spec() -> impl Strategy<Value = String> {
    let statements = prop::collection::vec(prop::sample::select(STATEMENTS), 1..4);
    (statements, any::<bool>()).prop_map(|(statements, has_tests)| {
        let named = statements
            .iter()
            .enumerate()
            .map(|(index, text)| text.replace('@', &index.to_string()) + "\n");
        let test = format!("n in 1..30, m in 0..40\n{}", named.collect::<String>());
        if has_tests {
            format!("t in 1..4\nrepeat t:\n    {}sum n <= 40", test.replace('\n', "\n    "))
        } else {
            test
        }
    })
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn whatever_a_spec_generates_it_accepts(source in any_spec(), seed: u64, size in prop_oneof![0..40_u64, Just(LARGEST)]) {
        let spec = spec(&source);
        let input = generate(&spec, seed, size);
        prop_assert_eq!(spec.check(input.as_bytes()), Ok(()));
        prop_assert_eq!(generate(&spec, seed, size), input);
    }

    #[test]
    fn whatever_is_shrunk_is_valid_and_still_fails(source in any_spec(), seed: u64, size in 1..7_u64, modulus in 2..6_i64) {
        let spec = spec(&source);
        let input = generate(&spec, seed, size);
        let symptom = |input: &str| numbers(input).iter().map(|value| value % modulus).sum::<i64>() % modulus;
        let shrunk = shrink(&spec, &input, |candidate| symptom(candidate) == symptom(&input));
        prop_assert_eq!(spec.check(shrunk.as_bytes()), Ok(()));
        prop_assert_eq!(symptom(&shrunk), symptom(&input));
        prop_assert!(shrunk.len() <= input.len());
    }

    #[test]
    fn whatever_is_dense_or_varied_is_valid(source in any_spec(), seed: u64, size in 1..20_u64) {
        let spec = spec(&source);
        let constants = Constants { numbers: vec![0, 7, 1000, i64::MAX], texts: vec![b"(".into(), b"abc".into()] };
        let mut input = spec.generate_dense(seed, size).unwrap();
        prop_assert_eq!(spec.check(&input), Ok(()));
        for step in 0..10 {
            input = spec.vary(&input, seed ^ step, &constants).map_or(input, |varied| varied.input);
            prop_assert_eq!(spec.check(&input), Ok(()));
        }
    }

    #[test]
    fn a_damaged_spec_is_refused_at_a_place_or_still_sound(source in any_spec(), at: prop::sample::Index, patch in "[-+*/%^(),:.0-9nm \n\\[\\]\"]{0,2}") {
        let mut source = source;
        let at = at.index(source.len());
        source.replace_range(at..=at, &patch);
        match Spec::parse("s", &source).and_then(|spec| Ok((spec.generate(1, 3)?, spec))) {
            Ok((generated, spec)) => prop_assert_eq!(spec.check(&generated.input), Ok(())),
            Err(error) => prop_assert!(error.to_string().starts_with("s:") && error.to_string().ends_with('^')),
        }
    }
}

#[test]
fn errors_point_at_the_line_and_column() {
    for (source, expected) in [
        ("", "1:1: the spec is empty"),
        ("n in 1..10\na[m] in 1..n", "2:3: `m` is not defined"),
        ("1 <= n <= 10", "1:1: the name comes first"),
        ("n 1..10", "1:3: expected `in 1..10`"),
        ("n in 1..", "1:9: expected a number or a name, found the end"),
        ("n in 1..9, n in 1..9", "1:12: `n` is already defined"),
        ("n in 1..9\na[2n] in 1..9", "2:3: a product needs its sign"),
        ("n in 1..9\nrepeat n:\nx in 1..9", "2:10: nothing is repeated"),
        ("repeat 2: x in 1..9\ny in 1..x", "2:9: `x` belongs to a block"),
        ("n in 1..9\n  m in 1..9", "2:3: this line's indentation"),
        ("n in 1..9 sortd", "1:11: expected `,`, `sorted`"),
        ("n in 1..200,000", "1:13: a comma separates fields"),
        ("n in 1..9/0", "1:10: this divides by zero"),
        ("n in 1..9\nsum n <= 5", "2:1: `n` is not repeated"),
        ("repeat 3 as i: x in 1..9\nsum i <= 5", "2:1: the last name of a sum"),
        ("repeat 1..9: x in 1..9\ny in 1..9", "1:1: a repeat over a range"),
        ("either 1, x in 1..9\nor 1", "2:4: each kind of line starts"),
        ("größe in 1..9 $", "1:15: unexpected '$'"),
        ("\"\u{feff}1\"", "1:1: this text holds '\\u{feff}'"),
        ("x in 1..9 added to S", "1:20: declare this first"),
        ("set S", "1:1: the spec is empty"),
        ("set S\nx in 1..S", "2:9: `S` is not a number"),
        ("set S\nx, y in 1..9 added to S\nz in S", "3:1: all members must be written alike"),
        ("set S\nx in 1..9 added to S\nremove one from S", "3:1: after `remove one`"),
        ("either 1\nor 2\nat least one 2", "3:4: this must follow"),
        ("repeat 2:\n either 1\n at least one 2", "3:15: no kind of line"),
        ("n in 1..9\naccepted by \"../a.py\"", "2:13: the program must be in the folder"),
        ("n in 1..10^30", "1:1: no input can meet this: its values"),
        ("n in 5..1", "1:1: no input can meet this: its range is empty"),
        (
            "n in 11..20\na[n] in 1..10 distinct",
            "2:1: no input can meet this: it needs more distinct",
        ),
        ("repeat 5 distinct: x, y in 0..1", "1:1: no input can meet this: it needs more distinct"),
        ("graph(3, 4) simple", "1:1: no input can meet this: it has more edges"),
        ("graph(5, 3) connected", "1:1: no input can meet this: it has too few"),
        ("repeat 9: n in 2..9\nsum n <= 17", "2:1: no input can meet this: even the smallest"),
    ] {
        let error = Spec::parse("s", source).err().expect(source).to_string();
        assert!(error.starts_with(&format!("s:{expected}")), "{error}");
    }
}

#[test]
fn a_spec_that_is_impossible_only_as_a_whole_is_given_up_on() {
    let error = spec("a, b in 1..1e9 where a < b and b < a").generate(1, 5).err().unwrap();
    assert!(error.to_string().starts_with("s:1:4: found no input that meets this"), "{error}");
}

#[test]
fn an_input_too_large_to_make_is_refused() {
    let error = spec("n in 1..1e12\na[n] in 0..1").generate(1, LARGEST).err().unwrap();
    assert!(error.to_string().contains("more than 30000000 values"), "{error}");
}

#[test]
fn a_violation_names_its_line_and_its_constraint() {
    let error = spec("n in 1..3\na[n] in 1..n").check(b"2\n1 3\n");
    assert_eq!(error.unwrap_err(), "line 2: a[2] is 3, outside 1..2 (s:2: a[n] in 1..n)");
    for (source, input, expected) in [
        ("n in 1..9", "", "1: expected n (a 64-bit integer), found the end of the input"),
        ("n in 1..9", "1 2", "1: expected the end of the line, found `2`"),
        ("n in 1..9", "1\n\n2", "3: expected the end of the input, found `2`"),
        ("n in 1..9", "01", "1: expected n"),
        ("n in 1..9", "1.0", "1: expected n"),
        ("n in 1..9", "18446744073709551617", "1: expected n"),
        ("a[2] in 1..9", "1\n2", "1: expected a[2]"),
        ("x in 0..1 decimals 2", "0.125", "1: expected x (a number with at most 2"),
        ("x in -0.5..0.5", "-0.51", "1: x is -0.510000, outside -0.500000..0.500000"),
        ("a[3] in 1..9 sorted", "1 3 2", "1: a[3] is 2, out of order after 3"),
        ("a[3] in 1..9 descending", "3 1 2", "1: a[3] is 2, out of order after 1"),
        ("p[3] permutation", "2 1 2", "1: p[3] is 2, which came before"),
        ("l, r in 1..9 sorted", "5 4", "1: r is 4, against l <= r"),
        ("a[2] in -1..1 where a != 0", "1 0", "1: a[2] is 0, against a != 0"),
        ("s[1..2] of \"a-c\"", "abc", "1: s has length 3, not 1..2"),
        ("s[2] of \"+-/\"", "+,", "1: s may not hold `,`"),
        ("w in \"<\" or \">\"", "=", "1: expected w (`<` or `>`)"),
        ("g[2][2] of \".#\"", "..\n.\n", "2: g has 1 letters here, not 2"),
        ("g[2][2] in 0..1", "0 0\n2 0\n", "2: g[2][1] is 2"),
        ("g[2][2] of \".\" once \"S\"", "S.\n.S\n", "1: g holds S 2 times"),
        ("tree(4)", "1 2\n2 1\n3 4", "2: the edge 2 1 closes a cycle"),
        ("tree(2)", "0 1", "1: vertex 0 is outside 1..2"),
        ("tree(3) parents", "1 3", "1: the parent of vertex 3 is 3"),
        ("graph(3, 2) simple", "1 2\n2 1", "2: the edge 2 1 is there twice"),
        ("graph(3, 1) simple", "2 2", "1: the edge 2 2 is a loop"),
        ("graph(3, 2) connected", "1 2\n1 2", "2: the graph is not connected"),
        ("graph(3, 3) directed acyclic", "1 2\n2 3\n3 1", "3: the graph has a cycle"),
        ("repeat 3 distinct: x, y in 0..9", "1 2\n2 1\n1  2", "3: the same values came before"),
        ("repeat 2..3: x in 1..9\n0", "1\n0", "2: this is repeated 1 times, not 2..3"),
        ("repeat 1..2: x in 1..9", "1\n1\n1", "3: this is repeated more than 2"),
        ("set S\nrepeat 2: x in 1..9 added to S", "4\n4", "2: 4 is in S already"),
        ("set S\nx, y in 1..9 added to S\nu, v in S", "1 2\n2 1", "2: 2 1 is not in S"),
        (
            "multiset S\na[2] in 1..9 added to S\nrepeat 3: x removed from S",
            "5 5\n5\n5\n5",
            "4: 5 is not in S",
        ),
        (
            "repeat 2:\n set S\n s[2] of \"ab\" added to S\n t in S",
            "ab\nab\nba\nab",
            "4: ab is not in S",
        ),
        ("multiset S\n1\nremove one from S", "1", "1: S is empty"),
        ("set S\n\"top\" where len(S) > 0", "top", "1: this line is against len(S) > 0"),
        (
            "repeat 2:\n repeat 2:\n  either 1\n  or 2\n  at least one 2",
            "1\n2\n1\n1",
            "4: no line starts with 2",
        ),
        ("n in 0..9, x in 1..9/n", "0 77", "1: a formula has no value"),
        ("n in 0..9\na[6/n] in 1..9", "0\n1 2", "2: a formula has no value"),
        ("n in 0..9\nrepeat 6/n: x in 1..9", "0\n1", "2: a formula has no value"),
        ("either 1\nor 2", "3", "1: expected `1` or `2`"),
        (
            "repeat 3: n in 1..9\nsum n <= 10",
            "5\n6\n1",
            "2: the sum of n comes to 12, more than 10",
        ),
        ("repeat 2:\n a[2] in 1..9\n sum a <= 5", "2 3\n3 3", "2: the sum of a comes to 6"),
    ] {
        let error = spec(source).check(input.as_bytes()).expect_err(source);
        assert!(error.starts_with(&format!("line {expected}")), "{error}");
    }
}

#[test]
fn an_empty_array_needs_no_bounds() {
    assert_eq!(spec("n in 0..9\na[n] in 0..100/n").check(b"0\n\n"), Ok(()));
}

#[test]
fn files_as_editors_save_them_are_accepted() {
    let spec = spec("\u{feff}n in 0..2·10^5  # pasted\r\n\r\na[n] in −5..5\r\n");
    for input in ["\u{feff}2\r\n-5  5 \r\n\r\n", "2\n-5\t5", "0\n\n", "0"] {
        assert_eq!(spec.check(input.as_bytes()), Ok(()), "{input:?}");
    }
}

#[test]
fn a_field_may_have_the_name_of_a_keyword() {
    let spec = spec(
        "set in 1..2, added in 1..2\nat, least in 1..added\nremove[set] in 1..9\naccepted of \"a\"\n\
         repeat added: removed in 1..9\nsum removed <= 9\nmultiset in set..set",
    );
    assert_eq!(spec.check(b"2 1\n1 1\n3 4\na\n9\n2\n"), Ok(()));
}

#[test]
fn the_largest_input_adds_and_removes_at_full_length() {
    let spec = spec(
        "q in 1..2000\nset S\nrepeat q:\n either 1, x in 1..1e9 added to S\n or 2, x removed from S\n at least one 2",
    );
    let inputs = Vec::from_iter((0..20).map(|seed| generate(&spec, seed, LARGEST)));
    assert!(inputs.iter().all(|input| input.starts_with("2000\n")));
    assert!(inputs.iter().any(|input| input.matches("\n2 ").count() > 900));
    let removes_twice = |input: &str| input.matches("\n2 ").count() > 1;
    let input = "7\n1 50\n1 70\n1 60\n2 70\n1 80\n2 50\n2 80\n";
    assert_eq!(shrink(&spec, input, removes_twice), "4\n1 2\n1 1\n2 1\n2 2\n");
}

#[test]
fn arithmetic_has_the_usual_precedence() {
    for (formula, value) in [
        ("2+3*4", "14"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("7/2*2", "6"),
        ("9-3-2", "4"),
        ("2.5e2%7", "5"),
        ("min(3, 1/4.00)", "0.250000"),
    ] {
        assert_eq!(generate(&spec(&format!("x in {formula}..{formula}")), 1, 1).trim(), value);
    }
}

#[test]
fn generation_reaches_bounds_ties_paths_and_stars() {
    let spec = spec("a[5] in -1e9..1e9\ntree(6)");
    let mut seen = HashSet::new();
    for seed in 0..40 {
        let values = numbers(&generate(&spec, seed, 20));
        let (a, ends) = values.split_at(5);
        let degree = (1..=6).map(|v| ends.iter().filter(|&&end| end == v).count()).max();
        let traits = [
            a == [1_000_000_000; 5],
            a == [-1_000_000_000; 5],
            a[0] == a[4] && a[0] != a[1],
            degree == Some(2),
            degree == Some(5),
        ];
        seen.extend((0..traits.len()).filter(|&index| traits[index]));
    }
    assert_eq!(seen.len(), 5);
}

#[test]
fn strings_of_brackets_are_often_balanced() {
    let spec = spec("s[40] of \"()[]\"");
    let reduced = |seed| {
        (0..20).fold(generate(&spec, seed, 40), |text, _| text.replace("()", "").replace("[]", ""))
    };
    assert!((0..40).filter(|&seed| reduced(seed) == "\n").count() >= 5);
}

#[test]
fn the_largest_inputs_spend_a_sum_on_one_test_and_on_many() {
    let spec = spec("t in 1..100\nrepeat t:\n n in 1..1000\n s[n] of \"ab\"\nsum n <= 1000");
    let inputs: Vec<_> = (0..14).map(|seed| numbers(&generate(&spec, seed, LARGEST))).collect();
    assert!(inputs.iter().all(|input| input[1..].iter().sum::<i64>() == 1000));
    assert!(inputs.iter().any(|input| input[0] == 1) && inputs.iter().any(|input| input[0] == 100));
}

#[test]
fn the_largest_input_retreats_no_further_than_it_must() {
    let spec = spec("n in 1..9\nrepeat n distinct: x, y in 1..3 where x != y");
    assert!((0..10).all(|seed| numbers(&generate(&spec, seed, LARGEST))[0] >= 4));
}

#[test]
fn variations_grow_arrays_grids_trees_and_repeats() {
    for source in ["a[n] in 1..9", "g[n][n] of \"ab\"", "tree(n)", "repeat n: x in 1..n"] {
        let spec = spec(&format!("n in 2..99\n{source}"));
        let constants = Constants { numbers: vec![77], ..Constants::default() };
        let input = generate(&spec, 1, 1);
        let mut varied = (0..300).filter_map(|seed| spec.vary(input.as_bytes(), seed, &constants));
        assert!(varied.any(|it| it.input.starts_with(b"78\n") && it.size == 78), "{source}");
    }
}

#[test]
fn an_enemy_fills_the_fields_that_have_room_and_keeps_to_the_spec() {
    let names = |source: &str| {
        let spec = spec(source);
        let made = ENEMIES.iter().filter_map(|enemy| spec.generate_hostile(1, LARGEST, enemy));
        let checked = made.inspect(|(input, _)| assert_eq!(spec.check(input), Ok(())));
        Vec::from_iter(checked.map(|(_, name)| name))
    };
    let in_tests = "t in 1..99\nrepeat t:\n n in 1..3000\n a[n] in -1e18..1e18\nsum n <= 3000";
    assert_eq!(names(in_tests).len(), ENEMIES.len());
    let queries = names("repeat 3000: l, r in 1..1e9 sorted distinct, x in 1000..1e9");
    assert!(queries.len() == ENEMIES.len() && queries.iter().all(|name| name.starts_with("x ")));
    assert!(names("a[3000] in 0..1").is_empty() && names("a[99] in 1..1e9").is_empty());
}

#[test]
fn shrinking_keeps_what_the_failure_needs_and_no_more() {
    let tests = spec("t in 1..9\nrepeat t:\n n in 1..9\n a[n] in 1..1e9");
    let has_tie = |input: &str| {
        input
            .lines()
            .map(numbers)
            .any(|a| a.windows(2).any(|pair| pair[0] == pair[1] && pair[0] > 100))
    };
    assert_eq!(shrink(&tests, "3\n1\n5\n5\n9 777 777 3 4\n2\n1 2\n", has_tie), "1\n2\n101 101\n");

    let queries = spec("n, q in 1..9\na[n] in 0..9\nrepeat q: i in 1..n");
    let asks_for_seven = |input: &str| {
        let values = numbers(input);
        values[2 + values[0] as usize..].iter().any(|&i| values[1 + i as usize] == 7)
    };
    assert_eq!(shrink(&queries, "5 3\n1 2 7 4 5\n1\n3\n5\n", asks_for_seven), "1 1\n7\n1\n");

    let graph = spec("n in 1..9, m in 0..20\ngraph(n, m) simple connected");
    let has_cycle = |input: &str| numbers(input)[1] >= numbers(input)[0];
    let shrunk = shrink(&graph, "7 7\n1 2\n2 3\n3 4\n4 5\n5 6\n6 2\n6 7\n", has_cycle);
    assert!(shrunk.starts_with("3 3\n"), "{shrunk}");

    let grid = spec("n, m in 1..9\ng[n][m] of \"ab\"");
    assert_eq!(shrink(&grid, "3 4\naaaa\nabba\naaab\n", |input| input.contains("bb")), "1 2\nbb\n");

    let permutation = spec("n in 1..9\np[n] permutation");
    assert_eq!(
        shrink(&permutation, "5\n1 2 5 3 4\n", |input| !numbers(input)[1..].is_sorted()),
        "2\n2 1\n"
    );
}
