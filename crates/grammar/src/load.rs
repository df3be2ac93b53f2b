//! Reads grammar files into a [`Definition`].

use std::path::Path;

use crate::definition::{Definition, SourceFile};
use crate::error::Error;

/// Finds the text of a built-in file by its name.
pub type Builtins<'a> = &'a dyn Fn(&str) -> Option<&'static str>;

impl Definition {
    /// Reads grammar files, or the built-in ones of these names.
    pub fn load(paths: &[impl AsRef<Path>], builtins: Builtins) -> Result<Self, Error> {
        let read = |path: &Path| {
            let name = path.display().to_string();
            let builtin = || builtins(&name).or_else(|| builtins(&format!("{name}.pest"))).map(str::to_owned);
            let text = std::fs::read_to_string(path).or_else(|error| builtin().ok_or(error));
            Ok(SourceFile {
                text: text.map_err(|error| Error::new(format!("cannot read the grammar {name}: {error}")))?,
                name,
            })
        };
        let files: Vec<SourceFile> = paths.iter().map(|path| read(path.as_ref())).collect::<Result<_, Error>>()?;
        Ok(Self { files, ..Self::default() })
    }

    /// A grammar given as text. The extension of `file_name` tells its notation.
    pub fn from_text(file_name: &str, text: &str) -> Self {
        let name = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, files: vec![SourceFile { name: file_name.to_owned(), text: text.to_owned() }], ..Self::default() }
    }
}
