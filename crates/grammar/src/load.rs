//! Reads grammar files and language files into a [`Definition`].

use std::io::Read;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;

use crate::definition::{Definition, Indentation, SourceFile};
use crate::error::Error;
use crate::includes::IncludeSource;
use crate::limits::{MAX_GRAMMAR_BYTES, MAX_GRAMMAR_FILES, MAX_ISLANDS};
use crate::macro_form::MacroSource;
use crate::names::NamesSource;
use crate::notation::antlr;
use crate::parameter::ParameterSource;
use crate::predicate::Predicate;
use crate::punctuation::PunctuationSource;
use crate::rewrite::RewriteSource;

/// Only ends the reading: an island takes several reads, and the exact limit is checked afterwards.
const MAX_LANGUAGES_READ: usize = 4 * MAX_ISLANDS;

/// Finds the text of a built-in file by its name.
pub type Builtins<'a> = &'a dyn Fn(&str) -> Option<&'static str>;

/// A language file as people write it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LanguageFile {
    name: Option<String>,
    grammars: Vec<PathBuf>,
    start: Option<String>,
    extensions: Vec<String>,
    minimal: IndexMap<String, String>,
    rules: IndexMap<String, String>,
    predicates: IndexMap<String, Predicate>,
    repeated: IndexMap<String, String>,
    words: IndexMap<String, Vec<String>>,
    indentation: Option<Indentation>,
    /// From a token to a language file, a grammar file or a built-in's name.
    islands: IndexMap<String, PathBuf>,
    names: NamesSource,
    rewrites: Vec<RewriteSource>,
    punctuation: PunctuationSource,
    includes: Vec<IncludeSource>,
    preprocessor: Option<bool>,
    macros: Option<MacroSource>,
    parameter: Option<ParameterSource>,
}

/// Where a file was found. Files that it names are looked for there.
#[derive(Clone)]
enum Home {
    Folder(PathBuf),
    Builtin,
}

struct Loader<'a> {
    builtins: Builtins<'a>,
    languages_read: usize,
}

impl Definition {
    /// Reads a language file, or grammar files with those that they import. A name that is no file is a built-in's.
    pub fn load(paths: &[impl AsRef<Path>], builtins: Builtins) -> Result<Self, Error> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        Loader { builtins, languages_read: 0 }.language(&paths, &Home::Folder(PathBuf::new()))
    }

    /// The built-in language with this file, whatever files there are in the working folder.
    pub fn builtin(file_name: &str, builtins: Builtins) -> Result<Self, Error> {
        Loader { builtins, languages_read: 0 }.language(&[Path::new(file_name)], &Home::Builtin)
    }

    /// A language file given as text. It can name only built-in files.
    pub fn from_language_file(text: &str, builtins: Builtins) -> Result<Self, Error> {
        let file = SourceFile { name: "language.yaml".to_owned(), text: text.to_owned() };
        Loader { builtins, languages_read: 1 }.language_file(&file, &Home::Builtin)
    }

    /// The extensions that the text of a language file claims.
    pub fn extensions_in(language_file: &str) -> Vec<String> {
        serde_yaml::from_str::<LanguageFile>(language_file).map(|file| file.extensions).unwrap_or_default()
    }

    /// A grammar given as text. The extension of `file_name` tells its notation.
    pub fn from_text(file_name: &str, text: &str) -> Self {
        let file = SourceFile { name: file_name.to_owned(), text: text.to_owned() };
        Self { name: file.stem().to_owned(), files: vec![file], ..Self::default() }
    }
}

impl Loader<'_> {
    fn read(&self, path: &Path, home: &Home) -> Result<(SourceFile, Home), Error> {
        let wanted = path.display().to_string();
        let on_disk = if let Home::Folder(folder) = home { Some(folder.join(path)) } else { None };
        let builtin = ["", ".yaml", ".pest"]
            .iter()
            .map(|ending| format!("{wanted}{ending}"))
            .find_map(|name| Some(((self.builtins)(&name)?, name)));
        match (on_disk, builtin) {
            (Some(path), builtin) if builtin.is_none() || path.is_file() => {
                Ok((read_file(&path)?, Home::Folder(path.parent().unwrap_or(&path).to_owned())))
            }
            (_, Some((text, name))) => Ok((SourceFile { name, text: text.to_owned() }, Home::Builtin)),
            _ => Err(Error::unreadable(format!("there is no built-in file {wanted}"))),
        }
    }

    fn language(&mut self, paths: &[&Path], home: &Home) -> Result<Definition, Error> {
        self.languages_read += 1;
        if matches!(paths, [name] if *name == Path::new("generic")) {
            return Ok(Definition::generic());
        }
        if self.languages_read > MAX_LANGUAGES_READ {
            return Err(Error::grammar(format!("the language has more than the limit of {MAX_ISLANDS} islands")));
        }
        let mut files: Vec<(SourceFile, Home)> =
            paths.iter().take(MAX_GRAMMAR_FILES + 1).map(|path| self.read(path, home)).collect::<Result<_, _>>()?;
        if let [(file, home)] = &files[..]
            && file.has_extension(&["yaml", "yml"])
        {
            return self.language_file(file, home);
        }
        self.add_dependencies(&mut files)?;
        let name = files.first().map(|(file, _)| file.stem().to_owned()).unwrap_or_default();
        Ok(Definition { name, files: files.into_iter().map(|(file, _)| file).collect(), ..Definition::default() })
    }

    fn language_file(&mut self, source: &SourceFile, home: &Home) -> Result<Definition, Error> {
        if self.languages_read > MAX_ISLANDS {
            return Err(source
                .error(0, &format!("more than {MAX_ISLANDS} language files are involved; do they name each other?")));
        }
        let file: LanguageFile =
            crate::yaml::from_str(&source.text).map_err(|(offset, why)| source.error(offset, &why))?;
        if file.grammars.is_empty() {
            return Err(source.error(0, "a language file names its grammar files, as in `grammars: [Foo.g4]`"));
        }
        // Naming another language file extends that language.
        let mut language = self.language(&file.grammars.iter().map(PathBuf::as_path).collect::<Vec<_>>(), home)?;
        language.name = file.name.unwrap_or_else(|| source.stem().to_owned());
        language.start = file.start.or(language.start);
        language.indentation = file.indentation.or(language.indentation);
        language
            .extensions
            .splice(..0, file.extensions.iter().map(|extension| extension.trim_start_matches('.').to_owned()));
        language.minimal.extend(file.minimal);
        language.rules.extend(file.rules);
        language.predicates.extend(file.predicates);
        language.repeated.extend(file.repeated);
        language.words.extend(file.words);
        language.names.extend(file.names);
        language.rewrites.extend(file.rewrites);
        language.includes.extend(file.includes);
        language.preprocessor = file.preprocessor.unwrap_or(language.preprocessor);
        language.macros = file.macros.or(language.macros);
        language.parameter = file.parameter.or(language.parameter);
        language.punctuation = file.punctuation.over(language.punctuation);
        language.language_files.0.push((source.name.clone(), source.text.clone()));
        for (token, island) in file.islands {
            language.islands.insert(token, self.language(&[&island], home)?);
        }
        Ok(language)
    }

    /// Adds the `.g4` files that those in `files` import or take tokens from, where they lie beside them.
    fn add_dependencies(&self, files: &mut Vec<(SourceFile, Home)>) -> Result<(), Error> {
        let header = |file: &SourceFile| {
            if file.has_extension(&["g4"]) { antlr::dependencies(file) } else { Ok(Default::default()) }
        };
        let mut headers: Vec<(Vec<String>, String)> =
            files.iter().map(|(file, _)| header(file)).collect::<Result<_, _>>()?;
        let mut next = 0;
        while let Some((needed, _)) = headers.get(next).cloned() {
            for name in needed {
                let is_known = headers.iter().any(|(_, known)| *known == name)
                    || files.iter().any(|(file, _)| file.stem() == name);
                if !is_known
                    && files.len() <= MAX_GRAMMAR_FILES
                    && let Ok((file, home)) = self.read(Path::new(&format!("{name}.g4")), &files[next].1)
                {
                    headers.push(header(&file)?);
                    files.push((file, home));
                }
            }
            next += 1;
        }
        Ok(())
    }
}

fn read_file(path: &Path) -> Result<SourceFile, Error> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    let hint = if path.extension().is_none() { "; `ddset grammar` lists the built-in languages" } else { "" };
    let read =
        std::fs::File::open(path).and_then(|file| file.take(MAX_GRAMMAR_BYTES as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Error::unreadable(format!("cannot read the grammar {name}: {error}{hint}")))?
        > MAX_GRAMMAR_BYTES
    {
        return Err(Error::grammar(format!("{name} is larger than the limit of {} MiB", MAX_GRAMMAR_BYTES >> 20)));
    }
    Ok(SourceFile { name, text: crate::encoding::to_text(&bytes) })
}
