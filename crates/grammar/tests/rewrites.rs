use ddset_grammar::Stretch;

use crate::names::taught;

/// What the rewrite makes of each node that it matches.
fn results(rewrite: &str, text: &str) -> Vec<String> {
    let grammar = taught(&format!("rewrites:\n  - {rewrite}")).unwrap_or_else(|error| panic!("{error}"));
    let tree = grammar.parse_strict("input", text.as_bytes()).unwrap();
    let spelt = |result: Vec<Stretch>| {
        let parts = result.into_iter().map(|stretch| match stretch {
            Stretch::New(new) => new.to_owned(),
            Stretch::Kept(range) => text[range].to_owned(),
        });
        parts.collect()
    };
    let all = tree
        .nodes()
        .flat_map(|node| grammar.rewrites().iter().flat_map(|one| one.results(&tree, node)).collect::<Vec<_>>());
    all.map(spelt).collect()
}

#[test]
fn holes_take_nodes_and_white_space_is_free() {
    let rewrite = "{rule: value, from: <$value1> + <$value2>, to: [<$value2> + <$value1>, <$value1>]}";
    assert_eq!(results(rewrite, "a+b  + c(1);"), ["c(1) + a+b", "a+b", "b + a", "a"]);
}

#[test]
fn a_name_that_occurs_twice_has_the_same_words() {
    assert_eq!(results("{rule: value, from: <$value> + <$value>, to: <$value>}", "f(a) + f( a ); a + b;"), ["f(a)"]);
}

#[test]
fn a_list_takes_any_number_with_their_separators() {
    let rewrite = "{rule: value, from: '<$NAME>(<$value...>, 0)', to: <$NAME>(<$value...>)}";
    assert_eq!(results(rewrite, "f(1, 2, 0); g(0, 1);"), ["f(1, 2)"]);
    let rewrite = "{rule: statement, from: 'while <value> { <$statement...> }', to: '{<$statement...>}'}";
    assert_eq!(results(rewrite, "while 1 { a; { b; } } while 2 {}"), ["{a; { b; }}", "{}"]);
}

#[test]
fn a_selector_limits_the_places() {
    assert_eq!(results("{rule: value, at: _:in(block), from: <$value>(), to: <$value>}", "f(); { g(); }"), ["g"]);
}

#[test]
fn a_mistake_has_its_place_in_the_file() {
    for (from, to, place, cause) in [
        ("<$value> +", "<$value>", "4:21", "this is no `value`"),
        ("<$valu> + 1", "<$valu>", "5:9", "the closest is `value`"),
        ("<$value1> + 1", "<$value2>", "5:9", "which `from` has too"),
        ("x<$NAME>", "x", "4:12", "part of a token"),
    ] {
        let error = taught(&format!("rewrites:\n  - rule: value\n    from: {from}\n    to: {to}\n")).err().unwrap();
        assert!(error.contains(&format!("let.yaml:{place}")) && error.contains(cause), "{error}");
    }
}
