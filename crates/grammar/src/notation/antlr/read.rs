//! Reads the declarations of a `.g4` file. The bodies of rules stay as pest's pairs.

use pest::Parser;
use pest::iterators::Pair;

use crate::definition::SourceFile;
use crate::error::Error;

mod generated {
    #![allow(unreachable_pub)]
    #[derive(pest_derive::Parser)]
    #[grammar = "notation/antlr/syntax.pest"]
    pub struct Reader;
}

use generated::Reader;
pub(super) use generated::Rule as Syntax;

pub(super) const DEFAULT_MODE: &str = "DEFAULT_MODE";

#[derive(Default)]
pub(super) struct GrammarFile<'a> {
    pub(super) name: &'a str,
    pub(super) is_parser_only: bool,
    pub(super) is_lexer_only: bool,
    pub(super) options: Vec<(&'a str, &'a str)>,
    /// Each with its offset.
    pub(super) imports: Vec<(&'a str, usize)>,
    pub(super) tokens: Vec<&'a str>,
    pub(super) modes: Vec<&'a str>,
    pub(super) rules: Vec<RuleSource<'a>>,
    pub(super) actions: usize,
}

#[derive(Clone)]
pub(super) struct RuleSource<'a> {
    pub(super) name: &'a str,
    pub(super) is_lexical: bool,
    pub(super) is_fragment: bool,
    pub(super) mode: &'a str,
    pub(super) any_case: Option<bool>,
    pub(super) body: Pair<'a, Syntax>,
    /// The file, and the offset in it.
    pub(super) origin: (usize, usize),
}

impl<'a> GrammarFile<'a> {
    pub(super) fn option(&self, name: &str) -> Option<&'a str> {
        self.options.iter().find(|(known, _)| *known == name).map(|(_, value)| value.trim_matches('\''))
    }
}

/// The names of the grammars that `file` imports or takes its tokens from, and its own name.
pub(crate) fn dependencies(file: &SourceFile) -> Result<(Vec<String>, String), Error> {
    let header = read_as(Syntax::header, file, 0)?;
    let names = header.imports.iter().map(|&(name, _)| name).chain(header.option("tokenVocab"));
    Ok((names.map(str::to_owned).collect(), header.name.to_owned()))
}

pub(super) fn read(file: &SourceFile, index: usize) -> Result<GrammarFile<'_>, Error> {
    read_as(Syntax::file, file, index)
}

fn read_as(entry: Syntax, file: &SourceFile, index: usize) -> Result<GrammarFile<'_>, Error> {
    let pairs = Reader::parse(entry, &file.text).map_err(|error| syntax_error(file, error))?;
    let mut read = GrammarFile::default();
    let mut mode = DEFAULT_MODE;
    for item in pairs.flat_map(Pair::into_inner) {
        let names = || item.clone().into_inner().filter(|part| part.as_rule() == Syntax::name);
        match item.as_rule() {
            Syntax::heading => {
                read.name = names().next().map_or("", |name| name.as_str());
                read.is_parser_only = item.as_str().starts_with("parser");
                read.is_lexer_only = item.as_str().starts_with("lexer");
            }
            Syntax::options => read.options.extend(options(item)),
            Syntax::imports => read.imports.extend(names().map(|name| (name.as_str(), name.as_span().start()))),
            Syntax::tokens => read.tokens.extend(names().map(|name| name.as_str())),
            Syntax::mode => {
                mode = names().next().map_or(mode, |name| name.as_str());
                read.modes.push(mode);
            }
            Syntax::action => read.actions += 1,
            Syntax::lexer_rule | Syntax::parser_rule => read.rules.extend(rule(item, mode, index)),
            _ => {}
        }
    }
    Ok(read)
}

pub(super) fn options(list: Pair<'_, Syntax>) -> impl Iterator<Item = (&str, &str)> {
    list.into_inner().filter_map(|option| {
        let mut parts = option.into_inner().map(|part| part.as_str().trim());
        parts.next().zip(parts.next())
    })
}

fn rule<'a>(item: Pair<'a, Syntax>, mode: &'a str, file: usize) -> Option<RuleSource<'a>> {
    let part = |wanted: &[Syntax]| item.clone().into_inner().find(|part| wanted.contains(&part.as_rule()));
    let name = part(&[Syntax::token_name, Syntax::rule_name])?;
    let any_case = part(&[Syntax::options]).and_then(|list| options(list).find(|(name, _)| *name == "caseInsensitive"));
    Some(RuleSource {
        name: name.as_str(),
        is_lexical: item.as_rule() == Syntax::lexer_rule,
        is_fragment: part(&[Syntax::fragment]).is_some(),
        mode,
        any_case: any_case.map(|(_, value)| value == "true"),
        body: part(&[Syntax::choice, Syntax::lexer_choice])?,
        origin: (file, name.as_span().start()),
    })
}

fn syntax_error(file: &SourceFile, mut error: pest::error::Error<Syntax>) -> Error {
    if let pest::error::ErrorVariant::ParsingError { positives, .. } = &error.variant {
        let expects = |kinds: &[Syntax]| positives.iter().any(|found| kinds.contains(found));
        let message = if expects(&[Syntax::heading, Syntax::kind, Syntax::file, Syntax::header]) {
            "expected `grammar NAME;`, with which an ANTLR v4 grammar starts"
        } else if expects(&[Syntax::element, Syntax::lexer_element, Syntax::suffix, Syntax::action]) {
            "expected a rule, a token, a literal, `|`, `)` or the `;` that ends the rule"
        } else {
            "this is not ANTLR v4 notation; expected a rule such as `name : ... ;`"
        };
        error.variant = pest::error::ErrorVariant::CustomError { message: message.to_owned() };
    }
    file.syntax_error(&error)
}
