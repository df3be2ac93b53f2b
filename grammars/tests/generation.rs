//! What the built-in languages generate, and where.

use std::io::Write;
use std::process::{Command, Stdio};

use ddset_grammar::{Definition, Grammar, NodeId, RuleId, Steer, Tree};
use ddset_grammars::{definition_of, file, languages};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const SAMPLES: usize = 1500;
const SLACK: usize = 60;
/// Each word costs the search for patterns a test run.
const MAX_WORDS: usize = 40;

fn builtin(name: &str) -> Grammar {
    Grammar::new(definition_of(&[name]).unwrap()).unwrap()
}

fn rule(grammar: &Grammar, name: &str) -> RuleId {
    grammar.rules().find(|&rule| grammar.name(rule) == name).unwrap()
}

/// Whole inputs, and lone functions, since little slack is left for the body of a function in a whole input.
fn sentences(grammar: &Grammar) -> Vec<Tree> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut texts: Vec<String> = (0..SAMPLES).map(|_| grammar.sentence(4 * SLACK, &mut rng).unwrap()).collect();
    for function in grammar.rules().filter(|&rule| grammar.name(rule).starts_with("function_de")) {
        texts.extend((0..SAMPLES).filter_map(|_| grammar.random(function, 4 * SLACK, &mut rng, &())));
    }
    for method in grammar.rules().filter(|&rule| grammar.name(rule) == "method_declaration") {
        let methods = (0..SAMPLES).filter_map(|_| grammar.random(method, 8 * SLACK, &mut rng, &()));
        texts.extend(methods.map(|text| format!("class A {{{text}}}")));
    }
    texts.iter().filter_map(|text| grammar.parse_strict("sample", text.as_bytes()).ok()).collect()
}

fn leaves<'a>(tree: &'a Tree, word: &'a str) -> impl Iterator<Item = NodeId> + 'a {
    tree.leaves().iter().copied().filter(move |&leaf| tree.text_of(leaf) == word.as_bytes())
}

struct Site<'a>(&'a Tree, NodeId);

impl Steer for Site<'_> {
    fn site(&self) -> Option<(&Tree, NodeId)> {
        Some((self.0, self.1))
    }
}

/// Checks which of `words` start the texts that are drawn for the innermost `name` around the `X` in `input`.
fn check_site(grammar: &Grammar, name: &str, words: &[&str], input: &str, expected: &[&str]) {
    let (tree, rule) = (grammar.parse_strict("input", input.as_bytes()).unwrap(), rule(grammar, name));
    let marker = leaves(&tree, "X").next().unwrap();
    let site = Site(&tree, tree.ancestors(marker).find(|&node| tree.rule(node) == Some(rule)).unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let whole: Vec<String> = (0..SAMPLES).filter_map(|_| grammar.random(rule, SLACK, &mut rng, &site)).collect();
    let body = grammar.body(rule);
    let bodies = (0..SAMPLES).filter_map(|_| grammar.random_at(rule, body, SLACK, &mut rng, &site)).collect();
    for texts in [whole, bodies] {
        let starts_one = |word: &&str| texts.iter().any(|text| text.starts_with(word));
        assert_eq!(words.iter().copied().filter(starts_one).collect::<Vec<_>>(), expected, "{input}");
    }
}

#[test]
fn samples_have_the_forms_of_the_current_editions() {
    for (name, forms) in [
        (
            "javascript",
            &["let ", "const ", "class ", "?.", "??", "**", "...", "async ", "await", "yield", "return"][..],
        ),
        ("python", &["return", "break", "continue", "await", "yield", "lambda"]),
        ("lua", &["break", "::"]),
        ("c", &["break", "continue", "static"]),
        ("java", &["break", "continue", "::", "<>"]),
        ("sql", &["ORDER BY", "LIMIT", "EXPLAIN"]),
        ("css", &["::"]),
        ("clojure", &["#_", "~"]),
    ] {
        let trees = sentences(&builtin(name));
        for form in forms {
            assert!(trees.iter().any(|tree| String::from_utf8_lossy(tree.text()).contains(form)), "{name}: {form}");
        }
    }
}

#[test]
fn samples_have_keywords_only_in_their_contexts() {
    let grammar = builtin("javascript");
    let functions = ["function_declaration", "function_expression", "arrow_function", "method"];
    let functions = functions.map(|name| Some(rule(&grammar, name)));
    let reserved = Some(rule(&grammar, "reserved_word"));
    for tree in sentences(&grammar) {
        let text = String::from_utf8_lossy(tree.text());
        let uses = |word| leaves(&tree, word).filter(|&leaf| tree.rule(tree.parent(leaf).unwrap()) != reserved);
        let is_function = |node: &NodeId| functions.contains(&tree.rule(*node));
        let function_has = |leaf: NodeId, mark: &str| {
            let function = tree.ancestors(leaf).find(is_function);
            function.is_some_and(|function| tree.children(function).any(|one| tree.text_of(one) == mark.as_bytes()))
        };
        let can_be_left = |node: NodeId| {
            let first = tree.first_leaf_in(tree.span(node)).unwrap();
            ["for", "while", "do", "switch"].iter().any(|word| tree.text_of(first) == word.as_bytes())
        };
        assert!(uses("return").all(|leaf| tree.ancestors(leaf).any(|node| is_function(&node))), "{text}");
        assert!(uses("await").all(|leaf| function_has(leaf, "async")), "{text}");
        assert!(uses("yield").all(|leaf| function_has(leaf, "*")), "{text}");
        let is_in_loop = |leaf| tree.ancestors(leaf).take_while(|node| !is_function(node)).any(can_be_left);
        assert!(uses("break").all(is_in_loop), "{text}");
    }
}

#[test]
fn the_site_gives_javascript_its_context() {
    let (grammar, words) = (builtin("javascript"), ["return", "await", "yield", "break", "continue", "let "]);
    let check = |input, expected| check_site(&grammar, "statement", &words, input, expected);
    check("X;", &["let "]);
    check("if (a) X;", &[]);
    check("while (a) X;", &["break", "continue"]);
    check("switch (a) { case 0: X; }", &["break", "let "]);
    check("for (;;) { f(() => { X; }); }", &["return", "let "]);
    check("async function f() { if (a) X; }", &["return", "await"]);
    check("async function f() { function* g() { if (a) X; } }", &["return", "yield"]);
    check("function f() { class A { static { if (a) X; } } }", &[]);
    check_site(&grammar, "expression", &words, "async function* f(a = X) {}", &[]);
}

#[test]
fn the_site_gives_python_and_lua_their_contexts() {
    let (python, words) = (builtin("python"), ["return", "await", "yield", "break"]);
    let check = |input, expected| check_site(&python, "simple_statement", &words, input, expected);
    check("X\n", &[]);
    check("while a: X\n", &["break"]);
    check("while a: pass\nelse: X\n", &[]);
    check("async def f(): X\n", &["return", "await", "yield"]);
    check("def f():\n  class A: X\n", &[]);
    let lua = builtin("lua");
    check_site(&lua, "expression", &["..."], "function f(...) return X end", &["..."]);
    check_site(&lua, "expression", &["..."], "function f(a) return X end", &[]);
}

#[test]
fn words_are_few_and_match_their_rules() {
    for (name, _) in languages() {
        let grammar = builtin(name);
        for rule in grammar.rules() {
            assert!(grammar.words(rule).len() <= MAX_WORDS, "{name}: {}", grammar.name(rule));
            for word in grammar.words(rule) {
                assert!(grammar.accepts(rule, word.as_bytes()), "{name}: {word}");
            }
        }
    }
}

#[test]
fn definitions_survive_yaml() {
    for (name, _) in languages() {
        let definition = definition_of(&[name]).unwrap();
        let stored = serde_yaml::to_string(&definition).unwrap();
        assert_eq!(ddset_grammar::yaml::from_str::<Definition>(&stored).unwrap(), definition);
    }
}

#[test]
fn mistakes_in_a_context_are_named() {
    for (meaning, expected) in [
        ("{inside: [blok]}", "in the predicate `p`: the grammar language has no rule `blok`"),
        ("{inside: [statement 'od']}", "no token 'od'"),
        ("{within: [block]}", "unknown field `within`"),
        ("sometimes", "unknown variant `sometimes`"),
    ] {
        let text = format!("grammars: [lua]\npredicates: {{p: {meaning}}}");
        let error = Definition::from_language_file(&text, &file).and_then(Grammar::new).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn generated_shell_runs_only_commands_that_do_not_exist() {
    let (grammar, mut commands) = (builtin("shell"), 0);
    let [command, computed] = ["command_name", "computed_name"].map(|name| Some(rule(&grammar, name)));
    for tree in sentences(&grammar) {
        for node in tree.nodes().filter(|&node| [command, computed].contains(&tree.rule(node))) {
            let name = String::from_utf8_lossy(tree.text_of(node));
            assert!(name == ":" || name.starts_with("x_"), "{name} in {}", String::from_utf8_lossy(tree.text()));
            commands += 1;
        }
    }
    assert!(commands > SAMPLES);
}

#[test]
fn a_compiler_accepts_most_generated_statements_of_c() {
    let mut definition = definition_of(&["c"]).unwrap();
    definition.set_start("statement");
    let (grammar, mut rng) = (Grammar::new(definition).unwrap(), ChaCha8Rng::seed_from_u64(0));
    let is_accepted = |statement: &String| {
        let mut compiler = Command::new("cc");
        compiler.args(["-fsyntax-only", "-w", "-xc", "-"]).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut compiler = compiler.spawn().unwrap();
        writeln!(compiler.stdin.take().unwrap(), "int f() {{ {statement} }}").unwrap();
        compiler.wait().unwrap().success()
    };
    let accepted = (0..200).filter_map(|_| grammar.sentence(2 * SLACK, &mut rng)).filter(is_accepted).count();
    assert!(accepted >= 140, "{accepted} of 200");
}
